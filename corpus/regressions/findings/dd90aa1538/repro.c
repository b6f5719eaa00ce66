int printf(const char *, ...);
int f(int a) {
  double b = 0;
  if (a) b = __builtin_nan("");
  if (__builtin_islessgreater(a, b)) return 0;
  if (a) return 3;
  return 0;
}
int main(void) {
  printf("%d\n", f(1));
  return 0;
}
