// refused at 6: uninitialized
struct pair { int set, unset; };
int main(void) {
  struct pair pair;
  pair.set = 1;
  if (pair.unset == pair.set) return 1;
  return 0;
}
