// refused at 0: varies between runs
#include <stdio.h>
int main(void) {
  int here = 0;
  printf("%p\n", (void *)&here);
}
