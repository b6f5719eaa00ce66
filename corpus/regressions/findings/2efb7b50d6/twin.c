int printf(const char *, ...);
int main(void) {
  unsigned a = 1;
  int b = 0;
  for (; b < 8; b++)
    a = ((((((a & 1)) ? 256 : 665) - ((unsigned)a << 8)) & 255) == 0) ? ((a >> 1) ^ 0x251be403)
                                                                      : (a >> 1);
  for (; b < 16; b++) a = a >> 1;
  printf("%d\n", a);
  return 0;
}
