// holds
int total;
int quotient(int a, int b) { return a / b + (a << b); }
int spin(unsigned a) {
  while (a & 1) total ^= 1;
  return total++;
}
