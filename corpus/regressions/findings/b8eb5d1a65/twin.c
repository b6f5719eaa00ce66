int printf(const char *, ...);
static int emi_value15 = 1;
char f(int a) {
  if (a < 0) return 86;
  return f(a - emi_value15) - -86;
}
int main(void) {
  printf("%d\n", f(0));
  return 0;
}
