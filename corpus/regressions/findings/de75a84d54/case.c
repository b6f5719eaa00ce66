unsigned _BitInt(385) a;
__attribute__((noinline)) _BitInt(255) f(unsigned _BitInt(385) b) {
  unsigned _BitInt(385) c = a++;
  return 0;
}
int g(void) {
  f((a == (unsigned _BitInt(385))0) + 1);
  return 0;
}
#pragma emifuzz compile_only
