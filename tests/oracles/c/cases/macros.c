// holds
#include <assert.h>
#include <stdio.h>
#define NAMED(e) printf("%s %d\n", #e, e)
#define BOTH total++; total *= 2
#define LOOSE 1 + 2
#define BEGIN {
#define END }
int never, total;
int main(void) BEGIN
  if (never) {
    total = 1;
#if 0
    total = 2; }
#endif
    total =
        3;
  }
  if (never) BOTH;
  total += LOOSE * 4;
  assert(total > 0);
  NAMED(total + 1);
  printf("%d %s\n", __LINE__, __func__);
END
