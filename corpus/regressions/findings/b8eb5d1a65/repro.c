int printf(const char *, ...);
char f(int a) {
  if (a < 0) return 86;
  return f(a - 1) - -86;
}
int main(void) {
  printf("%d\n", f(0));
  return 0;
}
