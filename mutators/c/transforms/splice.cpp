#include <algorithm>

#include "mutators/c/transforms/common/statements.h"

namespace emifuzz::mutators::c {
namespace {

constexpr int kTries = 40;
constexpr std::size_t kLongestGraft = 300;

bool is_graft(const Program& donor, NodeId id) {
  const Node& node = donor[id];
  if (!takes_code_before(node) || node.kind == Kind::declaration || node.range.size() > kLongestGraft ||
      !can_move(donor, id) || jumps_out_of(donor, id).any() || donor.contains(id, Kind::case_label))
    return false;
  return has_only_plain_words(donor, id) && std::ranges::all_of(donor.subtree(id), [&](NodeId inner) {
           return donor[inner].symbol == kNone || donor[inner].type.is_integer();
         });
}

/// Returns the donor's statement over `variables`. Its own variables get names that hide none of those.
std::string graft(const Program& donor, NodeId id, const std::vector<std::string>& variables,
                  Random& random) {
  Renaming renaming;
  for (const NodeId inner : donor.subtree(id)) {
    const SymbolId symbol = donor[inner].symbol;
    if (symbol == kNone || donor.symbols[symbol].is_function) continue;
    if (donor[inner].kind == Kind::variable) renaming[donor.name_of(inner)] = fresh_name("graft", symbol);
    renaming.try_emplace(donor.name_of(inner), random.pick(variables));
  }
  return rename(edited(donor, id), renaming);
}

bool is_splice_site(const Facts& facts, NodeId id) {
  return takes_code_before(facts.program[id]) && !facts.profile.was_reached(id);
}

Rewrite rewrite_splice(const Facts& facts, NodeId id, Random& random) {
  std::vector<std::string> variables;
  for (const SymbolId symbol : facts.flow.integers_at(id))
    if (!facts.program.symbols[symbol].type.is_const) variables.push_back(facts.program.symbols[symbol].name);
  for (int attempt = 0; attempt < kTries && !variables.empty() && !facts.donor.nodes.empty(); ++attempt) {
    const NodeId statement = facts.donor.statement_of(random.below(facts.donor.nodes.size()));
    if (statement != kNone && is_graft(facts.donor, statement))
      return {preceded_by(graft(facts.donor, statement, variables, random), facts.program, id)};
  }
  return {preceded_by(filler(facts, id, random), facts.program, id)};
}

}  // namespace

extern const Mutator kSplice = {
    .name = "splice",
    .category = category::kInclude,
    .rule = "inserting statements of other programs into a region that never ran changes nothing",
    .precondition =
        "no probe in the region fired; the statements use only integers, which become the region's own",
    .applies = is_splice_site,
    .rewrite = rewrite_splice,
    .needs_dead_site = true,
    .is_structural = false,
    .is_barrier = true,
};

}  // namespace emifuzz::mutators::c
