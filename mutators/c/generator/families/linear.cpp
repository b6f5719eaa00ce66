#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

std::string linear(Terms& terms, Random& random) {
  const std::string value = terms.variable();
  switch (random.between(0, 6)) {
    case 0: return fmt::format("{} * {}", terms.constant(), value);
    case 1: return fmt::format("{} {} {}", value, random.one_of({"+", "-"}), terms.operand());
    case 2: return fmt::format("({} << {}) + {}", value, random.one_of({1, 2, 8, 16, 30}), terms.operand());
    case 3: return value;
    default:
      return fmt::format("{} * {} {} {}", terms.constant(), value, random.one_of({"+", "-"}),
                         terms.constant());
  }
}

/// Writes inequalities between linear terms, where each tells the optimiser something about the next.
std::string write_linear_function(Draft& draft, Terms& terms, Random& random) {
  const bool is_large = random.percent(50);
  const auto large = static_cast<std::int64_t>(random.next() >> random.between(33, 48));
  if (is_large) terms.use_constants({large, -large});
  const std::string type = random.percent(65) ? random.one_of({"int", "int", "long long"}) : terms.type();
  for (int count = random.between(1, 2); count > 0; --count) draft.parameter(type);
  const auto inequality = [&] {
    const std::string left = random.percent(50) ? terms.variable() : linear(terms, random);
    return fmt::format("{} {} {}", left, random.one_of({"<", "<=", ">", ">=", ">=", "!="}),
                       terms.other_than(left));
  };
  for (int count = random.between(2, 5); count > 0; --count) {
    const int form = random.between(0, 5);
    if (form < 3) draft.local(random.percent(85) ? type : terms.type(), linear(terms, random));
    if (form == 3 || form == 4) draft.line("if ({}) return {};", inequality(), count + 1);
    if (form == 5) draft.line("if ({}) {} = {};", inequality(), terms.variable(), linear(terms, random));
  }
  return fmt::format("{} {} {}", linear(terms, random), terms.comparison(), terms.operand());
}

}  // namespace

extern const Family kLinearFamily = {"linear", 9, write_linear_function};

}  // namespace emifuzz::mutators::c
