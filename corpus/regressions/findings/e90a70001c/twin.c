int printf(const char *, ...);
int a = 5;
int b[5] = {0, 0, 3, 0, 1};
int c[31];
long d[5];
int main(void) {
  float e = 1;
  int k = 0;
  do {
    unsigned char m = b[k] * k;
    if (m) {
      d[k] = 0;
      if (c[k]) e = k % 5;
    }
    k++;
  } while (k < a);
  printf("%a\n", e);
  return 0;
}
