int printf(const char *, ...);
int a[40] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
             0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
int f(void) {
  int b = 3;
  for (int i = 0; i < 20; i++) {
    if (a[i * 2]) b = 4;
    if (a[i])
      ;
  }
  return b;
}
int main(void) {
  printf("%d\n", f());
  return 0;
}
