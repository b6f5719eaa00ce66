// refused at 5: global-buffer-overflow
const char *const table[8] = {"a"};
int main(void) {
  int back = 3;
  return !(table + 2)[-back];
}
