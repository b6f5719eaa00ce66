int printf(const char *, ...);
int a[133];
unsigned char b[133];
int main(void) {
  for (int i = 72; i; i -= 4) b[i] += a[i] + 1;
  for (int j = 0; j < 133; j++) printf("%d\n", b[j]);
  return 0;
}
