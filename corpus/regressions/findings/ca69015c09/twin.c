int printf(const char *, ...);
short a[37];
short b = 2;
int emi_zero;
int main(void) {
  short c = b;
  for (int i = 18; i; i--) {
    int d = 0;
    while (d <= i) {
      c += (5L * (a[d] ^ 5)) >> ((int)((32) | emi_zero));
      d++;
    }
  }
  printf("%d\n", c);
  return 0;
}
