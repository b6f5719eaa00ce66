#include <fmt/format.h>

#include "mutators/c/reduction/cut.h"

namespace emifuzz::mutators::c {
namespace {

bool is_number(const Node& node) {
  return node.type.is_integer() || node.type.category == TypeClass::floating;
}

/// Replaces a call of printf by one for each of its conversions alone.
void cut_printf(const Program& program, NodeId id, std::vector<Cut>& cuts) {
  const std::vector<NodeId>& parts = program[id].children;
  if (program[id].symbol == kNone || program.name_of(id) != "printf" || parts.size() < 3) return;
  std::string_view format = program.text_of(parts[1]);
  for (std::size_t index = 2; index < parts.size(); ++index) {
    const std::size_t begin = format.find('%');
    const std::size_t end = format.find_first_of("diuxXocsfgea", begin);
    if (end == std::string_view::npos || program[parts[index]].range.empty()) return;
    const Range argument = program[parts[index]].range;
    cuts.push_back({{{program[parts[1]].range.begin, argument.begin},
                     fmt::format("\"{}\\n\", ", format.substr(begin, end + 1 - begin))},
                    {{argument.end, program[id].range.end}, ")"}});
    format.remove_prefix(end + 1);
  }
}

void cut_initializers(const Program& program, NodeId id, std::vector<Cut>& cuts) {
  const std::vector<NodeId>& values = program[id].children;
  if (!has_text(program, values)) return;
  for (std::size_t dropped = values.size() - 1; dropped > 0 && !values.empty(); dropped /= 2)
    cuts.push_back(
        {{{program[values[values.size() - dropped - 1]].range.end, program[values.back()].range.end}, ""}});
  for (std::size_t length = values.size() / 2; length > 1; length /= 2) {
    for (std::size_t first = 0; first + length <= values.size(); first += length) {
      Cut zeros;
      for (std::size_t index = first; index < first + length; ++index)
        zeros.push_back({program[values[index]].range, "0"});
      cuts.push_back(std::move(zeros));
    }
  }
}

/// Tells whether a reader can do without these parentheses, so that one cut may take all such.
bool is_redundant(const Program& program, NodeId id) {
  const Node& inner = program[program[id].children[0]];
  const Node& parent = program.parent_of(id);
  if (inner.range.empty() || inner.name == ",") return false;
  const bool is_primary = inner.kind == Kind::literal || inner.kind == Kind::reference ||
                          inner.kind == Kind::call || inner.kind == Kind::parentheses ||
                          inner.kind == Kind::subscript;
  const bool stands_alone =
      !is_expression(parent.kind) || parent.kind == Kind::initializer_list ||
      ((parent.kind == Kind::call || parent.kind == Kind::assignment) && id != parent.children[0]);
  return is_primary || stands_alone;
}

void cut_to_constant(const Program& program, const Profile& profile, NodeId id, std::vector<Cut>& cuts) {
  const Node& node = program[id];
  if (!is_number(node) || !node.is_value || node.kind == Kind::parentheses) return;
  if (program[node.parent].kind == Kind::expression_statement) return;
  if (const auto seen = profile.values.find(id); seen != profile.values.end())
    cuts.push_back(
        {{node.range, " " + literal_of(static_cast<std::uint64_t>(seen->second.high), node.type)}});
  cuts.push_back({{node.range, " 0"}});
  cuts.push_back({{node.range, " 1"}});
  if (node.kind != Kind::literal || !node.type.is_integer()) return;
  const std::string_view text = program.text_of(id);
  const std::string_view digits = text.substr(0, text.find_first_of("uUlL"));
  if (digits.size() < text.size()) cuts.push_back({{node.range, std::string(digits)}});
}

}  // namespace

void propose_expression_cuts(const Program& program, const Profile& profile, std::vector<Cut>& cuts) {
  Cut needless_parentheses;
  for (const NodeId id : program.all()) {
    const Node& node = program[id];
    if (!is_expression(node.kind) || node.range.empty()) continue;
    if (node.kind == Kind::initializer_list) {
      cut_initializers(program, id, cuts);
      continue;
    }
    if (node.kind == Kind::call) cut_printf(program, id, cuts);
    cut_to_constant(program, profile, id, cuts);
    // The remaining parentheses show a reader how operators group.
    if (node.kind == Kind::parentheses && !is_redundant(program, id) && !node.children.empty() &&
        program[node.children[0]].kind != Kind::unary && program[node.children[0]].kind != Kind::cast)
      continue;
    for (const NodeId part : node.children) {
      const Range inner = program[part].range;
      const bool fits =
          is_number(node) ? is_number(program[part]) : program[part].type.category == node.type.category;
      if (inner.empty() || !fits) continue;
      const Cut hoisted = {{{node.range.begin, inner.begin}, " "}, {{inner.end, node.range.end}, " "}};
      if (node.kind == Kind::parentheses && is_redundant(program, id))
        needless_parentheses.insert(needless_parentheses.end(), hoisted.begin(), hoisted.end());
      cuts.push_back(hoisted);
    }
  }
  if (!needless_parentheses.empty()) cuts.push_back(std::move(needless_parentheses));
}

}  // namespace emifuzz::mutators::c
