// refused at 3: shift
int main(void) {
  if (1 << 40) return 0;
  return 0;
}
