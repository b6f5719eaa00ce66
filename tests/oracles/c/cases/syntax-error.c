// refused at 3: does not compile
int main(void) {
  return 1 +;
}
