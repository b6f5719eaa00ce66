#include "mutators/c/generator/constructs.h"

namespace emifuzz::mutators::c::generator {
namespace {

/// The sign of a NaN that arithmetic makes is unspecified. So a function either looks at signs, and makes no
/// NaN, or else never looks at one.
std::string special_value(Random& random, bool with_nan) {
  if (with_nan && random.percent(25)) return R"(__builtin_nan(""))";
  return random.one_of({"0.0", "-0.0", "0.0", "-0.0", "1.0", "-1.0", "0.5", "__builtin_inf()",
                        "-__builtin_inf()", "0x1p-140", "0x1p127", "0x1p-1074"});
}

std::string class_test(Random& random, bool with_nan) {
  const std::string left = random.one_of({"x", "y", "z", "z"});
  const std::string right = random.percent(50) ? special_value(random, with_nan) : random.one_of({"x", "y"});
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

}  // namespace

/// Writes zeros, infinities, NaN and subnormals, under tests from which an optimiser derives their ranges.
void classify(Draft& draft) {
  Random& random = draft.random;
  const bool with_nan = random.percent(50);
  const char* type = random.one_of({"float", "double"});
  draft.block("", [&] {
    for (const char* name : {"x", "y"}) {
      draft.line("{} {} = {};", type, name, form(draft, "(i8)x").bare());
      for (int count = random.between(1, 2); count > 0; --count) {
        const Term test = form(draft, "(i32)x & k", {{'k', literal(random.one_of({1, 2, 4, 8}))}});
        draft.line("if ({}) {} = {};", test.bare(), name, special_value(random, with_nan));
      }
    }
    // There is only one operation, so that there is nothing to fuse.
    const std::string value =
        with_nan
            ? random.one_of({"x + y", "x - y", "x * y", "x / y", "x - x", "x * 0", "__builtin_sqrt(x)", "-x"})
            : random.one_of({"-x", "__builtin_fabs(x)", "__builtin_copysign(x, y)",
                             "__builtin_copysign(1.0, x)", "x < y ? x : y", "x >= 0 ? x : -x",
                             "x == y ? y : x", "0 - x", "x + 0.0", "__builtin_floor(x)"});
    draft.line("{} z = {};", random.one_of({type, "float", "double"}), value);
    for (int count = draft.function().loops.empty() ? random.between(0, 2) : 0; count > 0; --count)
      draft.line("if {} return {};", class_test(random, with_nan), 2 + count);
    const std::string first = class_test(random, with_nan);
    const std::string second = class_test(random, with_nan);
    define_value(
        draft, fmt::format("{} {} {}", first, random.one_of({"&", "|", "&&", "||", "^", "+"}), second), kInt);
  });
}

}  // namespace emifuzz::mutators::c::generator
