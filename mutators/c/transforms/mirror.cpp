#include "mutators/c/transforms/common/text.h"

namespace emifuzz::mutators::c {
namespace {

bool is_mirror_site(const Facts& facts, NodeId id) {
  const Node& node = facts.program[id];
  return is_comparison(node) && node.name != "==" && node.name != "!=" && can_move_parts(facts.program, id);
}

Rewrite rewrite_mirror(const Facts& facts, NodeId id, Random& random) {
  const Program& program = facts.program;
  const Node& node = program[id];
  const std::string right = hole(id, node.children[1]);
  const char opposite = node.name[0] == '<' ? '>' : '<';
  const bool is_strict = node.name.size() == 1;
  if (program[id + 1].type.is_integer() && program[node.children[1]].type.is_integer() && random.percent(40))
    return {fmt::format("(!((@1) {}{} ({})))", opposite, is_strict ? "=" : "", right)};
  return {fmt::format("(({}) {}{} (@1))", right, opposite, is_strict ? "" : "=")};
}

}  // namespace

extern const Mutator kMirror = {
    .name = "mirror",
    .category = category::kSymmetry,
    .rule = "writing a < b as b > a, or as !(a >= b), changes nothing",
    .precondition = "an ordering; it is negated only between integers",
    .applies = is_mirror_site,
    .rewrite = rewrite_mirror,
    .is_structural = false,
    .is_neutral = true,
    .weight = 3,
};

}  // namespace emifuzz::mutators::c
