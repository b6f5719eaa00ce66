// refused at 5: global-buffer-overflow
const int table[8] = {1};
int main(void) {
  int back = 3;
  return !(table + 2)[-back];
}
