int printf(const char *, ...);
int a;
int b;
int c = -2;
int main(void) {
  int d = 0;
  int e = (char)b;
  for (; e <= (c & 63); e = e + 5) d = e;
  a = d;
  printf("%lld\n", (long long)e);
  return 0;
}
