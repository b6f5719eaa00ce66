#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// Writes promises that a branch is never taken, from which an optimiser learns ranges and bits. It must not
/// apply them before, or beside, the place where they hold. The inputs that break one are dropped.
std::string write_promise_function(Draft& draft, Terms& terms, Random& random) {
  draft.parameters(1, 2);
  const std::string seen = draft.global(terms.type(), false);
  terms.remove_variable(seen);
  for (int count = random.between(1, 3); count > 0; --count) {
    if (random.percent(60)) draft.local(terms.type(), terms.expression(1));
    if (random.percent(35)) draft.line("{} = {};", seen, terms.condition());
    if (random.percent(35)) {
      const std::string way_out = terms.condition(0);
      draft.line("if {} return {};", way_out, terms.expression(1));
    }
    const std::string broken = terms.condition();
    draft.line("if ({}{}) __builtin_unreachable();", random.percent(40) ? terms.condition(0) + " && " : "",
               broken);
  }
  return terms.expression(random.between(1, 2));
}

}  // namespace

extern const Family kPromiseFamily = {"promise", 5, write_promise_function, kBuiltins};

}  // namespace emifuzz::mutators::c
