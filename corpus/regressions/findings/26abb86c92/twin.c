int printf(const char *, ...);
typedef int S __attribute__((vector_size(32)));
S a;
int b = 1;
int emi_zero;
int main(void) {
  S c = {0, ((int)((0) ^ (emi_zero & 2))), b, 0, 0, 0, 0, b};
  a = c;
  for (int i = 0; i < 8; i++) printf("%d\n", a[7]);
  return 0;
}
