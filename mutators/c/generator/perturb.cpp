#include <algorithm>
#include <cstdlib>
#include <optional>

#include <fmt/format.h>

#include "mutators/c/frontend/tokens.h"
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

/// Tells whether a node holds only operators, integer variables and constants, and so fits any function.
bool is_plain_arithmetic(const Program& program, NodeId id) {
  return std::ranges::all_of(program.subtree(id), [&](NodeId part) {
    const Node& node = program[part];
    const bool is_operator = node.kind == Kind::parentheses || node.kind == Kind::binary ||
                             node.kind == Kind::conditional || (node.kind == Kind::unary && !is_store(node));
    const bool is_cast =
        node.kind == Kind::cast && program.text_of(part).starts_with("(" + node.type.spelling + ")");
    return node.type.is_integer() && !node.type.is_volatile && !node.has_macro && !node.range.empty() &&
           (is_operator || is_cast || node.kind == Kind::literal ||
            (node.kind == Kind::reference && node.symbol != kNone));
  });
}

/// Returns an expression of the donor's in the place of `id`, which stands in for one of its variables.
/// Parameters stand in for the others.
std::optional<std::string> graft(const Program& program, NodeId id, const Program& donor, Random& random) {
  constexpr std::size_t kLongestGraft = 80;
  if (donor.nodes.empty() || !is_replaceable_integer(program[id]) || !is_plain_arithmetic(program, id) ||
      steers_loop_or_address(program, id))
    return std::nullopt;
  std::vector<std::string> others = {"(@0)"};
  for (const NodeId parameter : program.parameters_of(program.root_of(id)))
    if (program[parameter].type.is_integer()) others.push_back(program.name_of(parameter));
  for (int attempt = 0; attempt < 30; ++attempt) {
    const NodeId source = random.below(donor.nodes.size());
    if (donor[source].children.size() < 2 || donor[source].range.size() > kLongestGraft ||
        !is_plain_arithmetic(donor, source))
      continue;
    Renaming variables;
    for (const NodeId part : donor.subtree(source))
      if (donor[part].kind == Kind::reference)
        variables.try_emplace(donor.name_of(part), variables.empty() ? others.front() : random.pick(others));
    return "(" + rename(on_one_line(std::string(donor.text_of(source))), variables) + ")";
  }
  return std::nullopt;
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

std::string perturb(const Program& program, std::span<const std::size_t> declarations, Random& random,
                    const Program* donor) {
  std::vector<Step> steps;
  for (const std::size_t index : declarations) {
    for (const NodeId root : program.declarations[index].roots) {
      if (program[root].kind != Kind::function) continue;
      Terms terms(random);
      int wanted = random.between(1, 3);
      for (int attempt = 0; attempt < 30 && wanted > 0; ++attempt) {
        const NodeId id = root + random.below(program[root].end - root);
        const bool grafts = donor != nullptr && wanted == 1;
        if (auto pattern =
                grafts ? graft(program, id, *donor, random) : other_form(program, id, terms, random)) {
          steps.push_back(make_step("perturb", program, id, {std::move(*pattern)}));
          --wanted;
        }
      }
    }
  }
  return Rewritten(program, steps).text({declarations.begin(), declarations.end()});
}

}  // namespace emifuzz::mutators::c
