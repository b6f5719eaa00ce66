#include "mutators/c/transforms/common/text.h"

namespace emifuzz::mutators::c {
namespace {

bool is_de_morgan_site(const Facts& facts, NodeId id) {
  const Node& node = facts.program[id];
  return node.kind == Kind::binary && (node.name[0] == '&' || node.name[0] == '|') &&
         node.type.is_integer() && can_move_parts(facts.program, id);
}

Rewrite rewrite_de_morgan(const Facts& facts, NodeId id, Random& /*random*/) {
  const Node& node = facts.program[id];
  const std::string dual(node.name.size(), node.name[0] == '&' ? '|' : '&');
  const std::string right = hole(id, node.children[1]);
  if (dual.size() == 2) return {fmt::format("(!(!(@1) {} !({})))", dual, right)};
  return {fmt::format("(~(~({0})(@1) {1} ~({0})({2})))", node.type.spelling, dual, right)};
}

}  // namespace

extern const Mutator kDeMorgan = {
    .name = "de-morgan",
    .category = category::kSymmetry,
    .rule = "writing a && b as !(!a || !b), and likewise ||, & and |, changes nothing",
    .precondition = "the result is a plain integer",
    .applies = is_de_morgan_site,
    .rewrite = rewrite_de_morgan,
    .is_structural = false,
    .is_neutral = true,
    .weight = 3,
};

}  // namespace emifuzz::mutators::c
