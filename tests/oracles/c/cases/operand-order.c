// refused at 7: order in which
static int stack[] = {5, 3}, depth = 2;
static int take(void) { return stack[--depth]; }
static int pop(void) { return take(); }
static int subtract(int a, int b) { return a - b; }
int main(void) {
  return subtract(pop(), pop());
}
