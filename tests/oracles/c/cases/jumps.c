// holds
#include <stdio.h>
#include <stdlib.h>
int never;
static void finish(int total) {
  printf("%d\n", total);
  fflush(stdout);
  _Exit(0);
}
int main(void) {
  static void *const places[] = {&&first, &&second};
  int total = 0, count = 7;
  switch (count % 3) {
    do {
      case 0: total += 1;
      case 2: total += 10;
      case 1: total += 100;
    } while ((count -= 3) > 0);
  }
  goto *places[!never];
  while (never) {
  first:
    total = -1;
  second:
    total += ({ int step = 2; if (never) goto first; step; });
  }
  if (total) if (never) total = 0; else total++;
  finish(total);
  return 9;
}
