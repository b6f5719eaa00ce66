// holds
#include <stdio.h>
int main(int count, char **words) {
  int letter = getchar();
  if (count > 1) puts(words[1]);
  if (letter == EOF) return 3;
  printf("%d\n", letter);
  return 0;
}
#pragma emifuzz run "two words"
#pragma emifuzz run < "\377\n"
