#include <array>

#include "mutators/c/frontend/tokens.h"
#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

std::string joined(Draft& draft, std::string_view operation, const std::string& total,
                   const std::string& lane) {
  if (operation == "<" || operation == ">")
    return draft.local(draft.terms.type(), fmt::format("{0} {1} {2} ? {0} : {2}", total, operation, lane));
  return fmt::format("({} {} {})", total, operation, lane);
}

/// Writes like computations side by side, on operands of mixed widths and sorts, which are then summed up or
/// stored. A vectoriser gathers them, and computes them in the narrowest type that it thinks safe.
std::string write_horizontal_function(Draft& draft, Terms& terms, Random& random) {
  terms.use_operators({"+", "-", "*", "/", "%", "&", "|", "^", ">>", "<<", "<", "<", "?:", "min", "max",
                       "abs", "cast", "cast"});
  draft.parameters(1, 2);
  const int lanes = random.one_of({2, 4, 4, 4, 8});
  const std::array rows = {draft.array(terms.any_type(), lanes), draft.array(terms.type(), lanes)};
  Terms shape = draft.terms_over({"x", "y"});
  const std::string form = shape.expression(random.between(1, 3));
  const std::string type = terms.any_type();
  const int stray_chance = random.one_of({0, 15, 40});
  const int second_sort = random.between(0, 2);

  std::vector<std::string> values;
  for (int lane = 0; lane < lanes; ++lane) {
    const auto element = [&](const std::string& row) {
      if (!random.percent(stray_chance)) return fmt::format("{}[{}]", row, lane);
      return random.percent(50) ? fmt::format("{}[{}]", row, random.between(0, lanes - 1))
                                : random.one_of<std::string>({"a", terms.constant()});
    };
    const std::string second = second_sort == 0   ? "a"
                               : second_sort == 1 ? terms.constant()
                                                  : element(rows[1]);
    const std::string own = random.percent(stray_chance) ? shape.near_copy(form) : form;
    values.push_back(draft.local(type, rename(own, {{"x", element(rows[0])}, {"y", second}})));
  }

  // A lane that is used once more has to be taken out of the vector, and widened again.
  const std::string extra = random.percent(40) ? " + " + random.pick(values) : "";
  if (random.percent(35)) {
    const std::string out = draft.array(terms.any_type(), lanes);
    for (int lane = 0; lane < lanes; ++lane)
      draft.line("{}[{}] = {};", out, lane, values[static_cast<std::size_t>(lane)]);
    return "0" + extra;
  }
  const std::string_view operation = random.one_of({"+", "+", "|", "&", "^", "*", "<", ">", "&&", "||"});
  if (random.percent(30)) values.push_back(random.pick(values));
  std::string total = values.front();
  for (std::size_t lane = 1; lane < values.size(); ++lane)
    total = joined(draft, operation, total, values[lane]);
  return draft.local(terms.any_type(), total) + extra;
}

}  // namespace

extern const Family kHorizontalFamily = {"horizontal", 9, write_horizontal_function};

}  // namespace emifuzz::mutators::c
