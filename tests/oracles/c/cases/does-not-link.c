// refused at 0: elsewhere
int elsewhere(void);
int main(void) { return elsewhere(); }
