int printf(const char *, ...);
int f(void) {
  short a = 28;
  for (int i = 0; i < 25; i++) {
    {
      a = a * a;
    }
    i++;
    if (!(i < 25)) break;
    {
      a = a * a;
    }
  }
  return a;
}
int main(void) {
  printf("%u\n", f());
  return 0;
}
