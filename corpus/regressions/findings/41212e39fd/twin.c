int printf(const char *, ...);
short a[32];
int emi_zero;
int main(void) {
  for (int i = 16; i--;) {
    a[(i * 2)] = 0;
    a[(((int)((i) >> emi_zero)) * 2) + 1] = 0;
  }
  printf("%u\n", 0);
  return 0;
}
