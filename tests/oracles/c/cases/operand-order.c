// refused at 6: order in which the operands of '-'
static int stack[] = {5, 3}, depth = 2;
static int take(void) { return stack[--depth]; }
static int pop(void) { return take(); }
int main(void) {
  return pop() - pop();
}
