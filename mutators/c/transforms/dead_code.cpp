#include "mutators/c/transforms/common/statements.h"

namespace emifuzz::mutators::c {
namespace {

bool is_dead_code_site(const Facts& facts, NodeId id) {
  return takes_code_before(facts.program[id]) && facts.profile.was_reached(id);
}

Rewrite rewrite_dead_code(const Facts& facts, NodeId id, Random& random) {
  const Rewrite zero = opaque_zero(random);
  const std::string guard =
      fmt::format("{}{}", zero.pattern, random.one_of({"", "", " > 0", " & 1", " == 3"}));
  const std::string code =
      fmt::format("{} ({}) {{ {} }}", random.percent(85) ? "if" : "while", guard, filler(facts, id, random));
  return {preceded_by(code, facts.program, id), zero.support};
}

}  // namespace

extern const Mutator kDeadCode = {
    .name = "dead-code",
    .category = category::kInclude,
    .rule =
        "inserting code behind a guard that is false, though the compiler cannot know it, changes nothing",
    .precondition = "a statement that ran",
    .applies = is_dead_code_site,
    .rewrite = rewrite_dead_code,
    .is_structural = false,
    .is_barrier = true,
};

}  // namespace emifuzz::mutators::c
