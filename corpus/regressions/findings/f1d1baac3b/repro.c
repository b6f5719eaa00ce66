int printf(const char *, ...);
int f(unsigned a) {
  return ((a * 77) > 161480704 ? (a * 77) : (2097152 * 77)) * 77;
}
int main(void) {
  printf("%d\n", f(16777215));
  return 0;
}
