unsigned short a[8];
int f(int b) {
  int c;
  unsigned short d[6];
  for (c = 0; c < 6; c++) {
    if (!c) goto L;
    d[c] = (a + 0)[c] + 4;
  L:;
  }
  return d[0];
}
#pragma emifuzz compile_only
