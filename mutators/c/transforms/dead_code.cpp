#include <fmt/core.h>

#include "mutators/c/mutator.h"
#include "mutators/c/transforms/filler.h"

namespace emifuzz::mutators::c {
namespace {

bool applies(const Facts& facts, NodeId id) {
  const Node& node = facts.program[id];
  return node.is_statement && !is_label(node.kind) && facts.profile.was_reached(id);
}

Rewrite rewrite(const Facts& facts, NodeId id, Random& random) {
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
    .category = "include, exclude",
    .rule =
        "inserting code behind a guard that is false, though the compiler cannot know it, changes nothing",
    .precondition = "a statement that ran",
    .applies = applies,
    .rewrite = rewrite,
};

}  // namespace emifuzz::mutators::c
