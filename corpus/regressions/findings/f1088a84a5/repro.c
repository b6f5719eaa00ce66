int printf(const char *, ...);
unsigned char f(unsigned char a) {
  return (a << a) | (a >> (-a & 7));
}
int main(void) {
  printf("%d\n", f(21));
  return 0;
}
