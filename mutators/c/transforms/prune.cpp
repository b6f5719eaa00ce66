#include "mutators/c/mutator.h"

namespace emifuzz::mutators::c {
namespace {

/// Without it, compilers would warn that the function may end without a value.
bool keeps_function_from_ending(const Facts& facts, NodeId id) {
  const Program& program = facts.program;
  const NodeId function = program.root_of(id);
  if (program[function].type.category == TypeClass::none || program.name_of(function) == "main") return false;
  const NodeId last = program[program[function].children.back()].children.back();
  if (last != id && program[last].kind == Kind::return_statement) return false;
  const bool ends_in_call =
      program[program.statement_of(program[id].end - 1)].kind == Kind::expression_statement &&
      facts.effects.of(id).is_observable;
  return !facts.flow.falls_through(id) || ends_in_call;
}

bool applies(const Facts& facts, NodeId id) {
  const Node& node = facts.program[id];
  return node.is_statement && node.kind != Kind::declaration && node.kind != Kind::empty_statement &&
         !facts.profile.was_reached(id) && facts.flow.is_entered_only_at_top(id) &&
         !keeps_function_from_ending(facts, id);
}

Rewrite rewrite(const Facts& /*facts*/, NodeId /*id*/, Random& /*random*/) { return {";"}; }

}  // namespace

extern const Mutator kPrune = {
    .name = "prune",
    .category = "include, exclude",
    .rule = "deleting statements that never ran changes nothing",
    .precondition = "no probe in the statement fired, it declares nothing, and no jump leads into it",
    .applies = applies,
    .rewrite = rewrite,
    .needs_dead_site = true,
    .weight = 20,
};

}  // namespace emifuzz::mutators::c
