int printf(const char *, ...);
int a;
int b;
int c = -2;
int main(void) {
  int d = 0;
  int e = (char)b;
  {
    ;
    if (e <= (c & 63)) do {
        d = e;
      } while (e = e + 5, (e <= (c & 63)));
  }
  a = d;
  printf("%lld\n", (long long)e);
  return 0;
}
