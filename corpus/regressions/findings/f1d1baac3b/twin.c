int printf(const char *, ...);
volatile int emi_value12 = 161480704;
int emi_value16 = 77;
int f(unsigned a) {
  return ((a * 77) > emi_value12 ? (a * emi_value16) : (2097152 * 77)) * 77;
}
int emi_value30 = 16777215;
int main(void) {
  printf("%d\n", f(emi_value30));
  return 0;
}
