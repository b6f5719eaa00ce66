// holds
int counter, never;
static int next(void) { return ++counter; }
static int last(int x) { if (x) return x; }
int main(void) {
  if (never) return next() - next();
  return last(7);
}
