#include <algorithm>

#include "mutators/c/transforms/common/text.h"

namespace emifuzz::mutators::c {
namespace {

bool is_swap_functions_site(const Facts& facts, NodeId id) {
  const Program& program = facts.program;
  if (program[id].kind != Kind::function || !can_move_parts(program, id) || program.name_of(id) == "main")
    return false;
  const std::size_t home = program.declaration_of(id);
  const std::string head = head_of(program, id);
  // At the end, a later macro would apply to the function. Its attributes must go along too.
  const bool precedes_macro =
      home != kNone &&
      std::ranges::any_of(program.declarations | std::views::drop(home), &Declaration::is_directive);
  return home != kNone && !precedes_macro &&
         program.declarations[home].range.begin == program[id].range.begin &&
         facts.dependencies.is_used(home) && head.ends_with(')') && !mentions(head, "{") &&
         std::ranges::all_of(program.parameters_of(id), [&](NodeId parameter) {
           return program.text_of(parameter) != program.name_of(parameter);
         });
}

Rewrite rewrite_swap_functions(const Facts& facts, NodeId id, Random& /*random*/) {
  return {head_of(facts.program, id) + ";", edited(facts.program, id), Placement::at_end};
}

}  // namespace

extern const Mutator kSwapFunctions = {
    .name = "swap-functions",
    .category = category::kPermute,
    .rule = "moving a function behind all the others changes nothing",
    .precondition = "a function whose head can stay behind as its prototype",
    .applies = is_swap_functions_site,
    .rewrite = rewrite_swap_functions,
    .is_neutral = true,
    .weight = 3,
};

}  // namespace emifuzz::mutators::c
