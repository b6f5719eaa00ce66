#include "mutators/c/transforms/common/profiled.h"

namespace emifuzz::mutators::c {
namespace {

bool is_true_guard_site(const Facts& facts, NodeId id) {
  const Program& program = facts.program;
  const bool returns_integer =
      program[id].kind == Kind::return_statement && program[program.root_of(id)].type.is_integer();
  return has_known_values(facts, id) && program[id].kind != Kind::declaration &&
         !program.contains(id, Kind::initializer_list) && facts.flow.is_entered_only_at_top(id) &&
         (returns_integer || !keeps_function_from_ending(facts, id));
}

Rewrite rewrite_true_guard(const Facts& facts, NodeId id, Random& random) {
  const std::string condition = decided_condition(facts, id, true, random);
  std::string otherwise = random.percent(40) ? " else { " + filler(facts, id, random) + " }" : "";
  if (keeps_function_from_ending(facts, id)) otherwise += " return 0;";
  return {fmt::format("{{ if ({}) {{ @0 }}{} }}", condition, otherwise)};
}

}  // namespace

extern const Mutator kTrueGuard = {
    .name = "true-guard",
    .category = category::kInclude,
    .rule = "putting a statement behind a condition that the profiled values always meet changes nothing",
    .precondition =
        "a statement that reads an integer variable before it changes anything, and declares nothing",
    .applies = is_true_guard_site,
    .rewrite = rewrite_true_guard,
    .needs_values = true,
    .is_structural = false,
    .is_barrier = true,
};

}  // namespace emifuzz::mutators::c
