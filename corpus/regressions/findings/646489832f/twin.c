int printf(const char *, ...);
int a[5] = {0, 0, 1};
int b;
int main(void) {
  static int emi_stored9;
  emi_stored9 = 0;
  int *d = a;
  for (; d != a + 4; d += 1) {
    b -= (long)d[0];
    emi_stored9 -= (long)d[0];
  }
  printf("%d\n", 0U + emi_stored9);
  return 0;
}
