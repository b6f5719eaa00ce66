int printf(const char *, ...);
signed char a[65] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,  0,
                     0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 128};
signed char b[65] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,  0,
                     0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 128};
int c[65];
int main(void) {
  for (int i = 57; i; i--) c[i] = ((a[i] * b[i]) >> 6) >> 1;
  for (int j = 0; j < 65; j++) printf("%d\n", c[j]);
  return 0;
}
