typedef long long S __attribute__((vector_size(32)));
S a;
S b;
volatile int emi_value13 = 1;
int main(void) {
  b = a % ((S){1, emi_value13, 127, 8});
  return 0;
}
