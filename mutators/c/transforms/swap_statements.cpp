#include "mutators/c/transforms/common/statements.h"

namespace emifuzz::mutators::c {
namespace {

std::vector<std::size_t> swappable_statements(const Facts& facts, NodeId block) {
  const std::vector<NodeId>& statements = facts.program[block].children;
  std::vector<std::size_t> pairs;
  for (std::size_t index = 0; index + 1 < statements.size(); ++index) {
    const auto can_swap = [&](NodeId id) {
      return facts.program[id].kind != Kind::declaration && !facts.program[id].is_frozen;
    };
    if (can_swap(statements[index]) && can_swap(statements[index + 1]) &&
        are_independent(facts, statements[index], statements[index + 1]))
      pairs.push_back(index);
  }
  return pairs;
}

bool is_swap_statements_site(const Facts& facts, NodeId id) {
  return facts.program[id].kind == Kind::block && can_move_parts(facts.program, id) &&
         !swappable_statements(facts, id).empty();
}

Rewrite rewrite_swap_statements(const Facts& facts, NodeId id, Random& random) {
  const std::vector<std::size_t> pairs = swappable_statements(facts, id);
  const std::size_t index = random.pick(pairs);
  std::vector<NodeId> statements = facts.program[id].children;
  std::swap(statements[index], statements[index + 1]);
  return {block_of(id, statements)};
}

}  // namespace

extern const Mutator kSwapStatements = {
    .name = "swap-statements",
    .category = category::kPermute,
    .rule = "exchanging two independent statements changes nothing",
    .precondition =
        "neighbours that neither jump nor print, and of which neither touches what the other writes",
    .applies = is_swap_statements_site,
    .rewrite = rewrite_swap_statements,
    .is_neutral = true,
    .weight = 8,
};

}  // namespace emifuzz::mutators::c
