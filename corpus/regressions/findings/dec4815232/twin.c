int printf(const char *, ...);
int a[133];
unsigned char b[133];
__attribute__((noinline)) static void emi_part12(int i) {
  b[i] += a[i] + 1;
}
int main(void) {
  for (int i = 72; i; i -= 4) emi_part12(i);
  for (int j = 0; j < 133; j++) printf("%d\n", b[j]);
  return 0;
}
