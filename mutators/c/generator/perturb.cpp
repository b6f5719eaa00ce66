#include <algorithm>
#include <cstdlib>
#include <optional>

#include <fmt/core.h>

#include "mutators/c/generator/generate.h"
#include "mutators/c/generator/terms.h"
#include "mutators/c/step.h"

namespace emifuzz::mutators::c {
namespace {

/// A change there would mostly make the program run wild.
bool steers_loop_or_address(const Program& program, NodeId id) {
  for (; !program[id].is_statement && program[id].parent != kNone; id = program[id].parent) {
    const Node& node = program[id];
    const Node& parent = program[node.parent];
    if (is_loop(parent.kind) || parent.kind == Kind::subscript || node.type.category == TypeClass::pointer ||
        (parent.kind == Kind::call && parent.symbol != kNone &&
         program.symbols[parent.symbol].definition == kNone))
      return true;
  }
  return false;
}

std::optional<std::string> other_form(const Program& program, NodeId id, Terms& terms, Random& random) {
  const Node& node = program[id];
  if (!is_replaceable_integer(node) || node.has_macro || steers_loop_or_address(program, id))
    return std::nullopt;
  if (node.kind == Kind::literal) {
    const long long value = std::strtoll(std::string(program.text_of(id)).c_str(), nullptr, 0);
    if (value > 31 && random.percent(50)) return terms.constant();
    return fmt::format("{}", value <= 1 ? value + 1 : value - 1);
  }
  const auto is_integer = [&](NodeId child) { return program[child].type.is_integer(); };
  if (node.kind == Kind::binary && std::ranges::all_of(node.children, is_integer) && random.percent(70))
    return fmt::format("(({}) {} ({}))", hole(id, node.children[0]), sibling_operator(node.name, random),
                       hole(id, node.children[1]));
  if (node.kind != Kind::reference && node.kind != Kind::binary) return std::nullopt;
  if (random.percent(50)) return fmt::format("(({})(@0))", terms.any_type());
  return fmt::format("((@0) {} {})", random.one_of({"+", "-", "*", "&", "|", "^"}), terms.constant());
}

}  // namespace

std::string perturb(const Program& program, std::span<const std::size_t> declarations, Random& random) {
  std::vector<Step> steps;
  for (const std::size_t index : declarations) {
    for (const NodeId root : program.declarations[index].roots) {
      if (program[root].kind != Kind::function) continue;
      Terms terms(random);
      int wanted = random.between(1, 3);
      for (int attempt = 0; attempt < 30 && wanted > 0; ++attempt) {
        const NodeId id = root + random.below(program[root].end - root);
        if (auto pattern = other_form(program, id, terms, random)) {
          steps.push_back(make_step("perturb", program, id, {std::move(*pattern)}));
          --wanted;
        }
      }
    }
  }
  return Rewritten(program, steps).text({declarations.begin(), declarations.end()});
}

}  // namespace emifuzz::mutators::c
