#include "mutators/c/frontend/tokens.h"
#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// Writes nearly the same statement for each of a few neighbouring elements, to be merged into one wide
/// operation.
std::string write_lanes_function(Draft& draft, Terms& terms, Random& random) {
  terms.use_operators({"+", "-", "*", "&", "|", "^", ">>", "<<", "<", "min", "max", "abs", "neg", "cast"});
  draft.parameters(1, 2);
  const int lanes = random.one_of({2, 4, 4, 8});
  const std::string out = draft.array(terms.type(), lanes);
  std::string in = random.percent(25) ? out : draft.array(terms.type(), lanes);
  if (random.percent(25)) {
    in = "row";
    std::string values;
    for (int lane = 0; lane < lanes; ++lane) values += (lane == 0 ? "" : ", ") + terms.operand();
    draft.line("{} row[{}] = {{{}}};", terms.type(), lanes, values);
  }
  terms.add_variable("x");
  const std::string form = random.percent(20) ? "(a >> s)" : terms.expression(random.between(1, 2));
  terms.remove_variable("x");
  const int twist = random.one_of({0, 0, 1, lanes - 1});
  for (int lane = 0; lane < lanes; ++lane) {
    const int source = random.percent(90) ? lane ^ twist : random.between(0, lanes - 1);
    const Renaming parts = {{"x", fmt::format("{}[{}]", in, source)},
                            {"s", std::to_string(8 * ((lane ^ twist) % 4))}};
    draft.line("{}[{}] = {};", out, lane, rename(random.percent(25) ? terms.near_copy(form) : form, parts));
  }
  return fmt::format("{}[{}]", out, random.between(0, lanes - 1));
}

}  // namespace

extern const Family kLanesFamily = {"lanes", 4, write_lanes_function};

}  // namespace emifuzz::mutators::c
