#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// Mostly picks one of the things just compared: that makes minima, maxima and clamps, and their near misses.
std::string outcome(Terms& terms, Random& random, const std::string& left, const std::string& right) {
  if (random.percent(25)) return random.percent(60) ? terms.operand() : terms.expression(1);
  const std::string& compared = random.percent(35) ? left : right;
  return random.percent(20) ? terms.near_copy(compared) : compared;
}

/// Writes comparisons of one value that choose among a few others.
std::string write_select_function(Draft& draft, Terms& terms, Random& random) {
  draft.parameters(1, 3);
  const std::string subject = random.percent(70) ? "a" : terms.expression(1);
  const int style = random.between(0, 2);
  const std::string result = style == 1 ? draft.local(terms.type(), subject) : subject;
  std::string choices;
  for (int count = random.one_of({1, 2, 2, 2, 3}); count > 0; --count) {
    const std::string left = random.percent(75) ? result : terms.expression(random.between(0, 1));
    const std::string right =
        left.starts_with('(') && random.percent(50) ? terms.near_copy(left) : terms.other_than(left);
    const std::string test =
        random.percent(85) ? fmt::format("({} {} {})", left, terms.comparison(), right) : terms.condition(2);
    std::string value = outcome(terms, random, left, right);
    if (style == 1 && value == result) value = right;
    if (style == 0) draft.line("if {} return {};", test, value);
    if (style == 1) draft.line("if {} {} = {};", test, result, value);
    if (style == 2) choices += fmt::format("{} ? {} : ", test, value);
  }
  const std::string last = choices + (random.percent(75) ? result : terms.operand());
  if (random.percent(70)) return last;
  return fmt::format("({}) {} {}", last, random.one_of({"+", "*", "/", "&", "-", "==", "<"}),
                     terms.operand());
}

}  // namespace

extern const Family kSelectFamily = {"select", 9, write_select_function};

}  // namespace emifuzz::mutators::c
