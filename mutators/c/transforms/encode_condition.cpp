#include "mutators/c/transforms/common/text.h"

namespace emifuzz::mutators::c {
namespace {

bool is_encode_condition_site(const Facts& facts, NodeId id) {
  const Node& node = facts.program[id];
  if (node.parent == kNone || !is_replaceable_integer(node)) return false;
  const Node& parent = facts.program[node.parent];
  return (parent.kind == Kind::if_statement ||
          (parent.kind == Kind::conditional && parent.children.size() == 3)) &&
         parent.children.front() == id;
}

/// Returns a variable that the condition is sure to read and does not change, so that it may be read again.
std::string noise_for(const Facts& facts, NodeId id, Random& random) {
  std::vector<NodeId> variables;
  for (const NodeId part : facts.program.subtree(id)) {
    const Node& node = facts.program[part];
    if (node.kind == Kind::conditional || node.name == "&&" || node.name == "||" || node.has_macro)
      return "0u";
    if (node.kind == Kind::reference && is_replaceable_integer(node) && node.is_evaluated &&
        !node.type.is_volatile)
      variables.push_back(part);
  }
  if (variables.empty() || facts.effects.of(id).changes_something()) return "0u";
  return fmt::format("(unsigned){}", facts.program.text_of(random.pick(variables)));
}

/// One pass of an optimiser after another sees through a part of this, and has to leave the rest intact.
Rewrite rewrite_encode_condition(const Facts& facts, NodeId id, Random& random) {
  const int bits = random.one_of({1, 1, 2, 3, 8});
  const int mask = (1 << bits) - 1;
  const int truth = random.between(1, mask) + (random.between(0, 3) << bits);
  const int falsehood = random.percent(60) ? 0 : random.between(1, 3) << bits;
  const bool inverts = random.percent(50);
  const std::string code =
      fmt::format("((@0) ? {} : {})", inverts ? falsehood : truth, inverts ? truth : falsehood);
  const std::string noise = noise_for(facts, id, random);
  const char* sign = random.one_of({"+", "+", "-", "^"});
  std::string noisy = random.percent(50) ? fmt::format("{} {} ({} << {})", code, sign, noise, bits)
                                         : fmt::format("{} {} {} * {}", code, sign, noise, mask + 1);
  if (bits <= 2 && random.percent(70)) {
    noisy = code;
    for (int count = 0; count <= mask; ++count) noisy += fmt::format(" {} {}", sign, noise);
  }
  const std::string low_bits =
      random.one_of({fmt::format("(({}) & {})", noisy, mask), fmt::format("(({}) % {})", noisy, mask + 1),
                     fmt::format("(({}) << {})", noisy, 32 - bits)});
  return {fmt::format("({} {} 0)", low_bits, inverts ? "==" : "!=")};
}

}  // namespace

extern const Mutator kEncodeCondition = {
    .name = "encode-condition",
    .category = category::kLinear,
    .rule = "a truth value can travel in the low bits of a number, whatever goes into the high ones",
    .precondition = "it is the condition of an if or of ?:",
    .applies = is_encode_condition_site,
    .rewrite = rewrite_encode_condition,
    .is_structural = false,
    .weight = 25,
};

}  // namespace emifuzz::mutators::c
