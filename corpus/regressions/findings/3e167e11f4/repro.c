typedef long long S __attribute__((vector_size(32)));
S a;
S b;
int main(void) {
  b = a % ((S){1, 1, 127, 8});
  return 0;
}
