int printf(const char *, ...);
struct S {
  unsigned _BitInt(280) f1;
  unsigned _BitInt(280) f2[2];
};
struct S a;
static struct S f(struct S b) {
  b.f2[0] = b.f2[0];
  return b;
}
int main(void) {
  a = f(a);
  printf("%lld\n", 0LL);
  return 0;
}
