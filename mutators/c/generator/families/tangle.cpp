#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

void statement(Draft& draft, const std::vector<std::string>& targets, int depth) {
  Terms& terms = draft.terms;
  Random& random = draft.random;
  const int form = depth == 0 ? 0 : random.between(0, 5);
  if (form < 3) return draft.line("{}", draft.update(random.pick(targets), random.between(1, 2)));
  const std::string counter(1, static_cast<char>('h' + depth));
  if (form == 5) {
    draft.line("for ({0} {1} = 0; {1} < {2}; {1}++) {{", random.one_of({"int", "int", "unsigned char"}),
               counter, random.between(1, 4));
    terms.add_variable(counter);
  } else {
    draft.line("if {} {{", terms.condition());
  }
  for (int count = random.between(1, 2); count > 0; --count) statement(draft, targets, depth - 1);
  if (form == 5 && random.percent(30)) draft.line("if {} break;", terms.condition(0));
  if (form == 5) terms.remove_variable(counter);
  if (form == 4) {
    draft.line("}} else {{");
    statement(draft, targets, depth - 1);
  }
  draft.line("}}");
}

/// Writes short branches and loops over a few variables. What a branch teaches about a value must be
/// forgotten when code moves out of it.
std::string write_tangle_function(Draft& draft, Terms& terms, Random& random) {
  if (random.percent(50)) terms.use_constants({1, 2, random.between(-9, 9)});
  draft.parameters(1, 2);
  std::vector<std::string> targets = {draft.local(terms.type(), terms.operand())};
  targets.push_back(random.percent(50) ? draft.global(terms.type())
                                       : draft.local(terms.any_type(), terms.constant()));
  for (int count = random.between(2, 3); count > 0; --count) statement(draft, targets, 2);
  return random.percent(50) ? fmt::format("{} ^ {}", targets[0], targets[1]) : terms.expression(1);
}

}  // namespace

extern const Family kTangleFamily = {"tangle", 8, write_tangle_function};

}  // namespace emifuzz::mutators::c
