// An interpreter that computes a factorial: a switch in a loop, with cases that never run.
#include <stdio.h>

enum opcode { PUSH, DROP, COPY, SWAP, OVER, ADD, SUBTRACT, MULTIPLY, NEGATE, JUMP_IF, HALT };

signed char bytecode[] = {PUSH, 1, PUSH, 11, SWAP, OVER, MULTIPLY, SWAP,
                          PUSH, 1, SUBTRACT, COPY, JUMP_IF, 4, DROP, HALT};

static long long interpret(const signed char *code, int fuel) {
  long long stack[8] = {0};
  int top = 1, at = 0;
  while (fuel-- > 0) {
    long long held = stack[top];
    switch (code[at++]) {
    case PUSH:
      if (top == 7) goto overflow;
      stack[++top] = code[at++];
      break;
    case DROP:
      top--;
      break;
    case COPY:
      stack[++top] = held;
      break;
    case SWAP:
      stack[top] = stack[top - 1];
      stack[top - 1] = held;
      break;
    case OVER:
      stack[top + 1] = stack[top - 1];
      top++;
      break;
    case ADD:
      stack[--top] += held;
      break;
    case SUBTRACT:
      stack[--top] -= held;
      break;
    case MULTIPLY:
      stack[--top] *= held;
      break;
    case NEGATE:
      stack[top] = -held;
      break;
    case JUMP_IF:
      top--;
      at = held ? code[at] : at + 1;
      break;
    default:
      return held;
    }
  }
  return -1;
overflow:
  return -2;
}

int main(void) {
  printf("%lld\n", interpret(bytecode, 500));
  printf("%lld\n", interpret(bytecode, 9));
  return 0;
}
