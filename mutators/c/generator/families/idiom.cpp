#include <array>

#include "mutators/c/frontend/tokens.h"
#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

// x, y and z are values, k and m constants, and T a type.
constexpr std::array kIdioms = {
    "(T)(x + y) < x ? -1 : x + y",
    "x > y ? x - y : 0",
    "x > y ? x - y : y - x",
    "((T)x + y + 1) >> 1",
    "(x & y) + ((x ^ y) >> 1)",
    "((long long)x * y) >> 32",
    "x != 0 && (T)(x * y) / x != y",
    "(x / k) * k + x % m",
    "x - (x / y) * y",
    "(x * k) / m",
    "(x * k) % m == 0",
    "x % k == m",
    "(x + k) / m < y / m",
    "(x < 0 ? -x : x) % k",
    "x < 0 ? ~x : x",
    "(x ^ (x >> 31)) - (x >> 31)",
    "(x > 0) - (x < 0)",
    "(x > y) - (x < y) < z",
    "-(x < y) & z",
    "(x != 0) * y + z",
    "x == 0 ? y : (x * y) | z",
    "(x & (x - 1)) == 0",
    "(x & -x) > y",
    "(x | y) & (x == y)",
    "(x & ~z) | (y & z)",
    "((x ^ y) & z) ^ y",
    "(x | y) - (x & y)",
    "((x & k) == 0) & ((x & m) != 0)",
    "(x & k) ? y | m : y",
    "(x & 1) ? y : y ^ z",
    "(T)(x << 3) >> 3 == x",
    "(x + k) & ~(k - 1)",
    "(T)x == x ? x : (x < 0 ? k : m)",
    "(T)(x - k) <= (T)(m - k)",
    "(x < k ? x : k) < (y > m ? y : m)",
    "(x - y) + (y - z) > x - z",
    "~x + y < ~z",
};

std::string instance(Terms& terms, Random& random) {
  const auto value = [&] { return random.percent(15) ? terms.expression(1) : terms.variable(); };
  const std::string x = value();
  const std::string k = terms.constant();
  const Renaming parts = {{"x", x},
                          {"y", random.percent(75) ? value() : terms.other_than(x)},
                          {"z", terms.operand()},
                          {"k", k},
                          {"m", random.percent(40) ? k : terms.constant()},
                          {"T", random.percent(50) ? terms.type() : terms.any_type()}};
  const std::string text = "(" + rename(random.pick(kIdioms), parts) + ")";
  return random.percent(40) ? terms.near_copy(text) : text;
}

/// Writes the arithmetic identities that optimisers match, in types and with operands for which they may not
/// hold.
std::string write_idiom_function(Draft& draft, Terms& terms, Random& random) {
  draft.parameters(2, 3);
  if (random.percent(45)) return instance(terms, random);
  draft.local(terms.type(), random.percent(70) ? instance(terms, random) : terms.expression(1));
  return random.percent(50) ? instance(terms, random) : terms.expression(random.between(1, 2));
}

}  // namespace

extern const Family kIdiomFamily = {"idiom", 12, write_idiom_function};

}  // namespace emifuzz::mutators::c
