// holds
int counter, never;
static int next(void) { return ++counter; }
static int unheeded(int x) { if (x) return x; }
static int last(int x) { if (x) return x; }
int main(void) {
  if (never) return next() - next();
  unheeded(0);
  return last(7);
}
