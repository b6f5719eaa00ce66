#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// Writes helpers that are called more than once, so that what is known of their arguments must be merged.
std::string write_calls_function(Draft& draft, Terms& terms, Random& random) {
  draft.parameters(1, 2);
  const std::string state = random.percent(40) ? draft.global(terms.type()) : "";
  std::string callee;
  for (int depth = random.between(1, 3); depth > 0; --depth) {
    Terms inner = draft.terms_over({"x", "y"});
    std::string body;
    if (!state.empty() && random.percent(60))
      body += fmt::format("if {} {} = {}; ", inner.condition(0), state, inner.operand());
    if (!state.empty()) inner.add_variable(state);
    if (random.percent(35)) body += fmt::format("if {} return {}; ", inner.condition(0), inner.operand());
    if (!callee.empty())
      body +=
          fmt::format("x = {}({}, {}); ", callee, inner.expression(random.between(0, 1)), inner.operand());
    body += fmt::format("return {};", inner.expression(random.between(callee.empty() ? 1 : 0, 2)));
    callee = draft.helper(terms.type(), fmt::format("{} x, {} y", terms.any_type(), terms.type()), body);
  }
  const std::string shared = terms.constant();
  for (int count = random.between(1, 3); count > 0; --count) {
    const std::string first = random.one_of(
        {terms.constant(), terms.variable(), fmt::format("a {} {}", random.one_of({"&", "|", "%"}), shared)});
    draft.local(terms.type(),
                fmt::format("{}({}, {})", callee, first, random.percent(50) ? shared : terms.operand()));
  }
  return terms.expression(random.between(1, 2));
}

}  // namespace

extern const Family kCallsFamily = {"calls", 6, write_calls_function};

}  // namespace emifuzz::mutators::c
