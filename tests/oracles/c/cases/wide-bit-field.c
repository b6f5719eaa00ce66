// refused at 4: bit-fields wider than int
struct { unsigned long long wide : 40; } s = {1};
int main(void) {
  return (s.wide - 2) >> 40 != 0;
}
