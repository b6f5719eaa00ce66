// holds
#include <stdio.h>
struct point { int x; char y; };
union bytes { unsigned whole; unsigned char part[4]; };
int row[9] = {1}, copy[9], seen, wide = 8;
static int depth(int n) {
  int here = n * 2;
  if (n > 0) depth(n - 1);
  return here;
}
static int shadowed(void) { return seen; }
int main(void) {
  struct point p = {1, 2};
  union bytes b;
  int *alias = &seen;
  unsigned char narrow = 250;
  for (int i = 0; i < wide; i++) row[i + 1] = row[i] * 2 + i;
  for (int i = 0; i < wide; i++) copy[i] = row[i + 1] + row[8];
  for (int i = 0; i < wide; i++) {
    if (i == 1) continue;
    if (i == 6) break;
    seen = seen * 3 + i;
  }
  *alias += 5;
  seen ^= 9;
  narrow += 10;
  b.whole = 7;
  switch (narrow) {
    case 4: seen++;
    case 5: seen *= 2; break;
    default: seen = 0; break;
  }
  {
    int seen = shadowed();
    printf("%d %d %d %d %d %d %d\n", seen, copy[2], p.x, p.y, b.part[0], narrow, depth(3));
  }
  return 0;
}
