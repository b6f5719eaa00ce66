// refused at 6: heap-use-after-free
#include <stdlib.h>
int main(void) {
  char *block = calloc(4, 1);
  free(block);
  return block[1];
}
