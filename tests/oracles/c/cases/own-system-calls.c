// holds
static int total;
int syscall(int number) { return total += number; }
int write(int value) { return syscall(value * 2); }
int main(void) {
  for (int turn = 0; turn < 3; turn++) write(turn);
  return total - 6;
}
