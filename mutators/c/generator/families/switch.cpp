#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// Writes a `switch` that may become a table, a bit test, arithmetic, or the states of a threaded loop.
std::string write_switch_function(Draft& draft, Terms& terms, Random& random) {
  const bool doubles = random.percent(15);
  int label = doubles ? 1 : random.one_of({0, 0, 1, -3, -128, 124, 250});
  const int stride = random.one_of({1, 1, 1, 2, 4, 9});
  terms.use_constants({label + 1, label + (2 * stride), label + (5 * stride)});
  draft.parameters(1, 2);
  const std::string result = draft.local(terms.type(), terms.operand());
  const bool has_loop = random.percent(20);
  const bool is_table = !has_loop && random.percent(55);
  const int slope = random.one_of({0, 0, 1, -1, 50});
  if (has_loop) draft.line("for (int i = 0; i < {}; i++) {{", random.between(2, 5));
  draft.line("switch (+{}) {{", has_loop ? result : random.percent(65) ? "a" : terms.expression(1));
  for (int count = random.between(3, 7); count > 0; --count) {
    label += doubles ? label : random.percent(85) ? stride : 2 * stride;
    if (random.percent(20)) {
      draft.line("case {}: ;", label);
    } else if (is_table) {
      draft.line("case {}: {} = {}; break;", label, result,
                 slope == 0 ? terms.constant() : std::to_string((label * slope) + 3));
    } else {
      draft.line("case {}: {}{}", label, draft.update(result),
                 random.one_of({" break;", " break;", " break;", ""}));
    }
  }
  if (random.percent(60)) draft.line("default: {} = {};", result, terms.operand());
  draft.line("}}");
  if (has_loop) draft.line("}}");
  return random.percent(70) ? result : terms.expression(1);
}

}  // namespace

extern const Family kSwitchFamily = {"switch", 4, write_switch_function};

}  // namespace emifuzz::mutators::c
