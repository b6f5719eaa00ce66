#include <stdio.h>
static int steps(unsigned long n) {
  int count = 0;
  for (; n != 1; count++) n = n % 2 ? 3 * n + 1 : n / 2;
  return count;
}
int main(void) {
  int longest = 0;
  for (unsigned long start = 1; start < 100; start++) {
    int length = steps(start);
    if (length > 1000) return 1;
    if (length > longest) longest = length;
  }
  return printf("%d\n", longest) < 0;
}
