unsigned short a[8];
int emi_zero;
int f(int b) {
  int c;
  unsigned short d[6];
  for (c = ((int)((0) ^ (emi_zero & 2))); c < 6; c++) {
    if (!c) goto L;
    d[c] = (a + 0)[c] + 4;
  L:;
  }
  return d[0];
}
#pragma emifuzz compile_only
