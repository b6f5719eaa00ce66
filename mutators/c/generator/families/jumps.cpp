#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// Writes blocks joined by `goto`, into loops with several entries too. Each jump back uses up fuel.
std::string write_jumps_function(Draft& draft, Terms& terms, Random& random) {
  draft.parameters(1, 2);
  const std::vector<std::string> values = {
      draft.local(terms.type(), terms.operand()),
      random.percent(40) ? draft.global(terms.type()) : draft.local(terms.type(), terms.constant())};
  draft.line("int fuel = {};", random.between(1, 6));
  const int blocks = random.between(2, 4);
  if (random.percent(60)) draft.line("if {} goto l{};", terms.condition(0), random.between(1, blocks - 1));
  for (int block = 0; block < blocks; ++block) {
    draft.line("l{}: {}", block, draft.update(random.pick(values)));
    const int target = random.between(0, blocks);
    if (target > block) draft.line("if {} goto l{};", terms.condition(), target);
    if (target <= block)
      draft.line("if ({}fuel-- > 0) goto l{};", random.percent(70) ? terms.condition(0) + " && " : "",
                 target);
  }
  draft.line("l{}:;", blocks);
  return fmt::format("{} ^ {}", values[0], values[1]);
}

}  // namespace

extern const Family kJumpsFamily = {"jumps", 3, write_jumps_function};

}  // namespace emifuzz::mutators::c
