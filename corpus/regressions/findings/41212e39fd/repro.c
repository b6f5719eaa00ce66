int printf(const char *, ...);
short a[32];
int main(void) {
  for (int i = 16; i--;) {
    a[(i * 2)] = 0;
    a[(i * 2) + 1] = 0;
  }
  printf("%u\n", 0);
  return 0;
}
