// A blur and a histogram over a tiny image: loop nests that vectorise, with saturation.
#include <stdio.h>

enum { ROWS = 10, COLUMNS = 18 };

unsigned char picture[ROWS][COLUMNS], blurred[ROWS][COLUMNS];
signed char kernel[3][3] = {{1, 2, 1}, {2, 6, 2}, {1, 2, 1}};
int brightness = 12, inverted;

static unsigned char saturate(int value) {
  if (value < 0) return 0;
  return value > 255 ? 255 : value;
}

static void paint(void) {
  for (int row = 0; row < ROWS; row++)
    for (int column = 0; column < COLUMNS; column++)
      picture[row][column] = (row * 37) ^ (column * column * 5);
}

static void blur(void) {
  for (int row = 1; row < ROWS - 1; row++) {
    for (int column = 1; column < COLUMNS - 1; column++) {
      int total = 0;
      for (int down = 0; down < 3; down++)
        for (int across = 0; across < 3; across++)
          total += kernel[down][across] * picture[row + down - 1][column + across - 1];
      if (inverted) total = 4080 - total;
      blurred[row][column] = saturate(total / 16 + brightness);
    }
  }
}

static int distance(void) {
  int total = 0;
  for (int row = 0; row < ROWS; row++) {
    for (int column = 0; column < COLUMNS; column++) {
      int difference = picture[row][column] - blurred[row][column];
      total += difference < 0 ? -difference : difference;
    }
  }
  return total;
}

static int commonest_shade(void) {
  int counts[8] = {0}, best = 0;
  for (int row = 1; row < ROWS - 1; row++)
    for (int column = 1; column < COLUMNS - 1; column++) counts[blurred[row][column] >> 5]++;
  for (int shade = 1; shade < 8; shade++)
    if (counts[shade] > counts[best]) best = shade;
  return best;
}

int main(void) {
  paint();
  blur();
  printf("%d %d\n", distance(), commonest_shade());
  return 0;
}
