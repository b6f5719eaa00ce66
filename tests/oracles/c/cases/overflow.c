// refused at 5: signed integer overflow
long long width = 1LL << 40;
int main(void) {
  long long area = width;
  area *= width;
  return area == 0;
}
