int printf(const char *, ...);
int a;
int main(void) {
  long long b = 0;
  volatile unsigned int emi_stored7;
  emi_stored7 = 0;
  do {
    if (emi_stored7 <= 5) *&b = emi_stored7;
    emi_stored7++;
  } while (emi_stored7 < a);
  printf("%lld\n", b);
  return 0;
}
