#include "mutators/c/transforms/common/statements.h"

namespace emifuzz::mutators::c {
namespace {

bool is_prune_site(const Facts& facts, NodeId id) {
  const Node& node = facts.program[id];
  return node.is_statement && node.kind != Kind::declaration && node.kind != Kind::empty_statement &&
         !facts.profile.was_reached(id) && facts.flow.is_entered_only_at_top(id) &&
         !keeps_function_from_ending(facts, id);
}

Rewrite rewrite_prune(const Facts& /*facts*/, NodeId /*id*/, Random& /*random*/) { return {";"}; }

}  // namespace

extern const Mutator kPrune = {
    .name = "prune",
    .category = category::kInclude,
    .rule = "deleting statements that never ran changes nothing",
    .precondition = "no probe in the statement fired, it declares nothing, and no jump leads into it",
    .applies = is_prune_site,
    .rewrite = rewrite_prune,
    .needs_dead_site = true,
    .is_structural = false,
    .weight = 20,
};

}  // namespace emifuzz::mutators::c
