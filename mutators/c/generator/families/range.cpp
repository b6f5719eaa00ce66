#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

std::string test_of(Terms& terms, Random& random, const std::string& value, int base) {
  const int low = base + random.between(0, random.one_of({4, 20, 70}));
  const int length = random.one_of({1, 2, 3, 7, 9, 25, 31});
  switch (random.between(0, 6)) {
    case 0: return fmt::format("({0} >= {1} && {0} <= {2})", value, low, low + length);
    case 1:
      return fmt::format("(({})({} - {}) <= {})", random.one_of({"unsigned", "unsigned char"}), value, low,
                         length);
    case 2: return fmt::format("(({} & {}) == {})", value, ~random.one_of({1, 2, 32}), low);
    case 3: return terms.condition(0);
    default: return fmt::format("({} == {})", value, low);
  }
}

/// Writes many tests of one value, which become a single range, a bit test or a table.
std::string write_range_function(Draft& draft, Terms& terms, Random& random) {
  const int base = random.one_of({0, 0, -40, 32, 100, 230});
  terms.use_constants({base + 1, base + 9, base + 33, base + 60});
  draft.parameters(1, 2);
  const std::string value = random.percent(75) ? "a" : draft.local(terms.type(), terms.expression(1));
  if (random.percent(30))
    draft.line("if ({} {} {}) return 2;", value, random.one_of({"<", ">"}), terms.constant());
  const bool is_negated = random.percent(35);
  const bool is_eager = random.percent(35);
  std::string tests;
  for (int count = random.between(2, 6); count > 0; --count) {
    const bool flips = random.percent(12);
    if (!tests.empty())
      tests = "(" + tests + ") " + std::string(is_eager ? 1 : 2, is_negated != flips ? '&' : '|') + " ";
    tests += (is_negated != random.percent(10) ? "!" : "") + test_of(terms, random, value, base);
  }
  return random.percent(60) ? tests
                            : fmt::format("({}) ? {} : {}", tests, terms.expression(1), terms.constant());
}

}  // namespace

extern const Family kRangeFamily = {"range", 7, write_range_function};

}  // namespace emifuzz::mutators::c
