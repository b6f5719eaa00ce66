int printf(const char *, ...);
short a[37];
short b = 2;
int main(void) {
  short c = b;
  for (int i = 18; i; i--) {
    int d = 0;
    while (d <= i) {
      c += (5L * (a[d] ^ 5)) >> 32;
      d++;
    }
  }
  printf("%d\n", c);
  return 0;
}
