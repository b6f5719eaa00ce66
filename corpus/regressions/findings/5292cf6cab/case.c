int printf(const char *, ...);
int a;
int main(void) {
  long long b = 0;
  unsigned c = 0;
  do {
    if (c <= 5) *&b = c;
    c++;
  } while (c < a);
  printf("%lld\n", b);
  return 0;
}
