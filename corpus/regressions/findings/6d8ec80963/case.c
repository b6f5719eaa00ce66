int printf(const char *, ...);
long long f(int a) {
  _BitInt(256) b = (unsigned _BitInt(256))a - 1;
  _BitInt(256) c = 0;
  for (int i = 0; i < 3; i++) c ^= b - c;
  return (int)c;
}
int main(void) {
  printf("%lld\n", f(0));
  return 0;
}
