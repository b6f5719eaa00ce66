#include "mutators/c/transforms/common/loops.h"

namespace emifuzz::mutators::c {
namespace {

bool is_peel_site(const Facts& facts, NodeId id) {
  return is_plain_loop(facts, id) && !jumps_out_of(facts.program, facts.program[id].children.back()).breaks;
}

Rewrite rewrite_peel(const Facts& facts, NodeId id, Random& /*random*/) {
  const Loop loop = parts_of_loop(facts.program, id, id);
  // The `do` is there for `continue` to end.
  return {fmt::format("{{ {0} if ({1}) {{ do {3} while (0); for ({2}; {1}; {2}) {3} }} }}", loop.start,
                      loop.test, loop.step, loop.body)};
}

}  // namespace

extern const Mutator kPeel = {
    .name = "peel",
    .category = category::kDivide,
    .rule = "running the first iteration of a loop ahead of it changes nothing",
    .precondition = "a `for` or `while` loop without `break`, labels or static variables",
    .applies = is_peel_site,
    .rewrite = rewrite_peel,
    .weight = 12,
};

}  // namespace emifuzz::mutators::c
