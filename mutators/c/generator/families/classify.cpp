#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// The sign of a NaN that arithmetic makes is unspecified. So a function either looks at signs, and makes no
/// NaN, or else never looks at one.
std::string special(Random& random, bool with_nan) {
  if (with_nan && random.percent(25)) return R"(__builtin_nan(""))";
  return random.one_of({"0.0", "-0.0", "0.0", "-0.0", "1.0", "-1.0", "0.5", "__builtin_inf()",
                        "-__builtin_inf()", "0x1p-140", "0x1p127", "0x1p-1074"});
}

std::string test(Random& random, bool with_nan) {
  const std::string left = random.one_of({"x", "y", "z", "z"});
  const std::string right = random.percent(50) ? special(random, with_nan) : random.one_of({"x", "y"});
  const char* negation = random.one_of({"", "!"});
  switch (random.between(0, 3)) {
    case 0:
      return fmt::format("({}({} {} {}))", negation, left, random.one_of({"<", "<=", "==", "!=", ">", ">="}),
                         right);
    case 1:
      return fmt::format(
          "({}__builtin_is{}({}, {}))", negation,
          random.one_of({"less", "lessequal", "greater", "greaterequal", "lessgreater", "unordered"}), left,
          right);
    default:
      return fmt::format("({}!__builtin_{}({}))", negation,
                         random.one_of({"isnan", "isinf", "isfinite", "isnormal",
                                        with_nan ? "isnan" : "signbit", with_nan ? "isinf" : "signbit"}),
                         left);
  }
}

/// Writes zeros, infinities, NaN and subnormals, under tests from which an optimiser derives their ranges.
std::string write_classify_function(Draft& draft, Terms& terms, Random& random) {
  draft.parameters(1, 2);
  const bool with_nan = random.percent(50);
  const char* type = random.one_of({"float", "double"});
  for (const char* name : {"x", "y"}) {
    draft.line("{} {} = (signed char){};", type, name, terms.variable());
    for (int count = random.between(1, 2); count > 0; --count)
      draft.line("if (a & {}) {} = {};", random.one_of({1, 2, 4, 8}), name, special(random, with_nan));
  }
  // There is only one operation, so that there is nothing to fuse.
  const std::string value =
      with_nan
          ? random.one_of({"x + y", "x - y", "x * y", "x / y", "x - x", "x * 0", "__builtin_sqrt(x)", "-x"})
          : random.one_of({"-x", "__builtin_fabs(x)", "__builtin_copysign(x, y)",
                           "__builtin_copysign(1.0, x)", "x < y ? x : y", "x >= 0 ? x : -x", "x == y ? y : x",
                           "0 - x", "x + 0.0", "__builtin_floor(x)"});
  draft.line("{} z = {};", random.one_of({type, "float", "double"}), value);
  for (int count = random.between(0, 2); count > 0; --count)
    draft.line("if {} return {};", test(random, with_nan), 2 + count);
  const std::string first = test(random, with_nan);
  return fmt::format("{} {} {}", first, random.one_of({"&", "|", "&&", "||", "^", "+"}),
                     test(random, with_nan));
}

}  // namespace

extern const Family kClassifyFamily = {"classify", 5, write_classify_function, kBuiltins};

}  // namespace emifuzz::mutators::c
