// refused at 4: it calls time
#include <time.h>
int main(void) {
  return time(0) / 86400 % 2;
}
