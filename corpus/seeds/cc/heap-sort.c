// Sorting and searching through pointers that alias.
#include <stdio.h>

short samples[20] = {310, -7, 42, 42, -32768, 9, 1200, 0, -450, 77, 5, 32767, -1, 63, 18, -900, 256, 3, 42, -64};
int sample_count = 20;

static void exchange(short *left, short *right) {
  short held = *left;
  *left = *right;
  *right = held;
}

static void sift_down(short *heap, int root, int end) {
  for (;;) {
    int child = 2 * root + 1;
    if (child >= end) return;
    if (child + 1 < end && heap[child] < heap[child + 1]) child++;
    if (heap[root] >= heap[child]) return;
    exchange(&heap[root], &heap[child]);
    root = child;
  }
}

static void heap_sort(short *values, int count) {
  if (count < 2) return;
  for (int root = count / 2 - 1; root >= 0; root--) sift_down(values, root, count);
  for (int end = count - 1; end > 0; end--) {
    exchange(values, values + end);
    sift_down(values, 0, end);
  }
}

static int first_not_below(const short *values, int count, int wanted) {
  int low = 0, high = count;
  while (low < high) {
    int middle = low + (high - low) / 2;
    if (values[middle] < wanted)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

int main(void) {
  long weighted = 0;
  heap_sort(samples, sample_count);
  for (int i = 0; i < sample_count; i++) {
    if (i > 0 && samples[i - 1] > samples[i]) {
      printf("out of order at %d\n", i);
      return 1;
    }
    weighted += (long)samples[i] * (i + 1);
  }
  printf("%ld %d\n", weighted, first_not_below(samples, sample_count, 42));
  return 0;
}
