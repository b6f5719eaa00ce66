int printf(const char *, ...);
int a[5] = {0, 0, 1};
int b;
int main(void) {
  int c = 0;
  int *d = a;
  for (; d != a + 4; d += 1) {
    b -= (long)d[0];
    c -= (long)d[0];
  }
  printf("%d\n", 0U + c);
  return 0;
}
