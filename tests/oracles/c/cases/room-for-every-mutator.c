// holds
#include <stdio.h>
struct pair { int low; short high; };
int never, limit = 6, other, squares[8],
  cubes[8];
static int step(int x, int y) {
  if (x > y && y != 2) x = x - y; else x = x + 1;
  return x < 9 ? x : y;
}
static int price(int code) {
  switch (code) {
    case 1: code = 10; break;
    case 2: code = 20; break;
  }
  return code;
}
static int span(void) {
  struct pair p;
  p.low = 1;
  p.high = limit;
  return p.high - p.low;
}
int main(void) {
  int total = 0;
  if (never) total = 7;
  for (int i = 0; i < limit; i++) squares[i] = i * i;
  for (int i = 0; i < limit; i++) cubes[i] = i * i * i;
  total += step(squares[3], cubes[1]);
  other = span() + price(2);
  printf("%d:%d\n", total, other);
  return 0;
}
