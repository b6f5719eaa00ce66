// holds
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
struct { unsigned low : 5; _Bool flag; } bits = {3, 1};
static long sum(int count, ...) {
  va_list values;
  long total = 0;
  va_start(values, count);
  while (count--) total += va_arg(values, long);
  va_end(values);
  return total;
}
int main(void) {
  int *pair, lowest = INT_MIN, size = 2;
  char grid[size + 1];
  register short narrow = -5;
  pair = (int[]){lowest, size};
  size = 9;
  printf("%d %zu %zu\n", pair[0] + pair[1], sizeof grid, sizeof(narrow));
  printf("%d %d %ld\n", (bits.low -= 1) - 3 < 0, _Generic(narrow, short: 1, default: 2), sum(2, 1L << 40, -1L));
  printf("%d %d\n", (size, bits.low) - 3 < 0, __builtin_expect(narrow, 0) < 0);
  return bits.flag;
}
