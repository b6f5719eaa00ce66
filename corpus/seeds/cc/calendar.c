// Dates packed into bit-fields: structure copies, division by constants and range tests.
#include <stdio.h>

struct date {
  unsigned day : 5;
  unsigned month : 4;
  int year : 14;
};

struct date first_date = {27, 2, 1999};
int days_to_add = 400;

static int is_leap(int year) {
  if (year % 400 == 0) return 1;
  if (year % 100 == 0) return 0;
  return year % 4 == 0;
}

static int month_length(int month, int year) {
  if (month < 1 || month > 12) return 0;
  if (month == 2) return 28 + is_leap(year);
  return 30 + ((month + (month >> 3)) & 1);
}

static struct date next_day(struct date today) {
  struct date tomorrow = today;
  if (today.day < month_length(today.month, today.year)) {
    tomorrow.day++;
    return tomorrow;
  }
  tomorrow.day = 1;
  if (today.month == 12) {
    tomorrow.month = 1;
    tomorrow.year++;
  } else {
    tomorrow.month++;
  }
  return tomorrow;
}

static int weekday(struct date when) {
  int month = when.month, year = when.year;
  if (month < 3) {
    month += 12;
    year--;
  }
  if (year < 0) year += 8400;
  return (when.day + 13 * (month + 1) / 5 + year + year / 4 - year / 100 + year / 400) % 7;
}

int main(void) {
  struct date when = first_date;
  int unlucky = 0;
  for (int i = 0; i < days_to_add; i++) {
    when = next_day(when);
    if (when.day == 13 && weekday(when) == 6) unlucky++;
  }
  printf("%d-%d-%d %d\n", when.year, when.month, when.day, unlucky);
  return 0;
}
