#pragma once

#include <string_view>

namespace emifuzz::targets::cc {

/// This program prints one convention a line, as "key=value", and last "end=1". It is C89 without headers, so
/// that any compiler can build it. Its operands are volatile, which leaves the arithmetic to the optimiser
/// and the machine. No product is added to anything, since contraction is allowed.
inline constexpr std::string_view kConventionsProbe = R"c(int printf(const char *, ...);
enum small { one = 1 };
struct padded { char c; long l; };
struct mixed { char c; double d; };
struct fields { char a : 3; int b : 5; short c : 9; int d : 30; };
union ordered { struct { int i; } s; char c[sizeof(int)]; };
volatile double zero = 0, three = 3, huge = 1e300, tiny = 3e-308, last;
volatile float limit = 16777216, unit = 1;
volatile int count = 64;
float row[64];

static void say(const char *key, int value) { printf("%s=%d\n", key, value); }

static void say_layout(void) {
  static struct fields fields;
  static union ordered ordered;
  int word = 1;
  fields.b = -1;
  ordered.s.i = 1;
  say("the size of int", sizeof(int));
  say("the size of long", sizeof(long));
  say("the size of a pointer", sizeof(void *));
  say("the byte order", *(char *)&word);
  say("the byte order in a structure", ordered.c[0]);
  say("the sign of char", (char)-1 < 0);
  say("the sign of a bit-field", fields.b < 0);
  say("the size of an enum", sizeof(enum small));
  say("the size of wchar_t", sizeof(L'a'));
  say("the alignment of a member", sizeof(struct padded) - sizeof(long));
  say("the alignment of a double", sizeof(struct mixed) - sizeof(double));
  say("the layout of bit-fields", sizeof fields);
  say("the size of long double", sizeof(long double));
  say("the type of a floating constant", sizeof 1.0);
  say("the type of a character constant", sizeof 'a');
  say("the character set", sizeof "é");
}

static void say_arithmetic(void) {
  double x = three, minus_zero = -zero, nan = zero / zero, infinity = huge * huge;
  float big = limit, small = unit, sum = 0;
  volatile long double wide = 1;
  int index, length = count, digits = 0, is_lax = 0;
  for (; digits < 200 && wide + 1 != wide; digits++) wide *= 2;
  for (index = 0; index < length; index++) row[index] = index ? unit : limit;
  for (index = 0; index < length; index++) sum += row[index];
  say("the precision of long double", digits);
  say("the precision of intermediate results", big + small - big != 0);
  say("the order of floating-point operations", x + 1e30 - 1e30 != 0 || sum != limit);
  last = x / 10;
  say("the rounding of a quotient", last != 0.3);
  last = minus_zero + 0.0;
  say("the sign of zero", 1 / last < 0);
  say("infinity and NaN", nan != nan && infinity > 1.7976931348623157e308);
  last = tiny / 8;
  say("subnormal numbers", last != 0);
#if defined __FAST_MATH__ || __FINITE_MATH_ONLY__ + 0 || defined __ASSOCIATIVE_MATH__ || \
    defined __RECIPROCAL_MATH__ || defined __NO_SIGNED_ZEROS__
  is_lax = 1;
#endif
  say("the rules of floating-point arithmetic", is_lax);
#if defined __GNUC__ && defined __GNUC_MINOR__
  {
    _Complex double large, endless, real;
    __real__ large = huge, __imag__ large = huge;
    __real__ endless = infinity, __imag__ endless = infinity;
    __real__ real = unit, __imag__ real = zero;
    endless *= real;
    large /= large * real;
    say("the range of complex arithmetic", __real__ large > 0.5 && __real__ endless > 0);
  }
#endif
}

int main(void) {
  say_layout();
  say_arithmetic();
  say("end", 1);
  return 0;
}
)c";

}  // namespace emifuzz::targets::cc
