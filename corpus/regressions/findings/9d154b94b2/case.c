int printf(const char *, ...);
int a;
int b[44];
int main(void) {
  short c = 0;
  short d = 0;
  int e = 0;
L: {
  c += b[(e * 4) + 3] | 2;
  d += b[(e * 4) + 2] | 2;
  e += 2;
}
  if (e <= 10) goto L;
  a = d;
  short k = 1 + c;
  printf("%d\n", k);
  return 0;
}
