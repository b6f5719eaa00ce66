// refused at 3: division by zero
int main(int count, char **words) {
  return 6 / (count - 2) != 6;
}
#pragma emifuzz run a b
#pragma emifuzz run a
