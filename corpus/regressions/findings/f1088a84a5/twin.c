int printf(const char *, ...);
static unsigned char emi_same7(unsigned char emi_x) {
  return emi_x < 0 ? emi_x : emi_x > 0 ? emi_x : 0;
}
unsigned char f(unsigned char a) {
  return (emi_same7((a)) << a) | (a >> (-a & 7));
}
int main(void) {
  printf("%d\n", f(21));
  return 0;
}
