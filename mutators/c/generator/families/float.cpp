#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// Writes small whole numbers and halves. A product of two, and sums of a few of those, are exact even in
/// `float`; so neither rounding nor a fused multiply-add can show.
std::string write_float_function(Draft& draft, Terms& terms, Random& random) {
  draft.parameters(1, 2);
  const char* type = random.one_of({"float", "double"});
  draft.line("{} x = ({}){};", type, random.one_of({"signed char", "unsigned char"}),
             terms.expression(random.between(0, 1)));
  draft.line("{} y = {}({} % 100);", type, random.one_of({"", "", "0.5f * "}), "(short)" + terms.variable());
  const auto factor = [&] {
    return std::string(
        random.one_of({"x", "x", "y", "y", "-x", "0.0f", "-0.0f", "1.0f", "-2.0f", "0.5f", "100.0f"}));
  };
  const auto test = [&](const std::string& left) {
    return fmt::format("{} {} {}", left, terms.comparison(), factor());
  };
  const auto term = [&] {
    const std::string left = factor();
    const std::string right = factor();
    switch (random.between(0, 4)) {
      case 0: return fmt::format("({0} {1} {2} ? {0} : {2})", left, terms.comparison(), right);
      case 1: return fmt::format("({0} {1} 0 ? -({0}) : {0})", left, terms.comparison());
      case 2: return fmt::format("(int)({} / 4)", left);
      default: return fmt::format("({} {} {})", left, random.one_of({"+", "-", "*", "*"}), right);
    }
  };
  draft.line("{} z = {};", random.one_of({type, "double"}), term());
  for (int count = random.between(1, 3); count > 0; --count) {
    const int form = random.between(0, 3);
    if (form == 0) draft.line("if ({}) return {};", test(random.one_of({"x", "z"})), term());
    if (form == 1) draft.line("if ({}) z = {};", test("z"), term());
    if (form == 2) draft.line("z {}= {};", random.one_of({"+", "-"}), term());
    if (form == 3) draft.line("for (int i = 0; i < {}; i++) z += {};", random.between(2, 8), term());
  }
  return random.percent(40) ? test("z") : "(int)(z * 4)";
}

}  // namespace

extern const Family kFloatFamily = {"float", 3, write_float_function};

}  // namespace emifuzz::mutators::c
