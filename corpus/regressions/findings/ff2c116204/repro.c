int printf(const char *, ...);
int a = 6;
int b[64] = {-2, -2, -2, -2, -2, -2};
int main(void) {
  for (int i = 0; i < 6; i++)
    if (-1 < b[i]) a = 0;
  printf("%d\n", a);
  return 0;
}
