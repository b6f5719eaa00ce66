#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "mutators/c/cutting/real_names.h"
#include "mutators/c/edits/editable.h"
#include "mutators/c/transforms/common/statements.h"

namespace emifuzz::mutators::c {
namespace {

constexpr std::size_t kLongestGraftedExpression = 140;
constexpr std::size_t kLongestGraftedStatement = 400;
constexpr int kGraftAttempts = 60;

/// A `Role` says how some code uses a variable.
struct Role {
  /// The variable is an array or a pointer, and takes this many subscripts.
  int subscripts = 0;
  bool is_floating = false;
  bool is_written = false;
  /// It stands in a subscript.
  bool is_index = false;
  /// A `for` sets it.
  bool is_counter = false;
  /// Some use of it is no number.
  bool is_opaque = false;
};

std::map<SymbolId, Role> roles_in(const Program& program, NodeId whole) {
  std::map<SymbolId, Role> roles;
  for (const NodeId id : program.subtree(whole)) {
    if (program[id].kind != Kind::reference || program[id].symbol == kNone ||
        program.symbol_of(id).is_function)
      continue;
    NodeId use = id;
    int subscripts = 0;
    for (; use != whole && program.parent_of(use).kind == Kind::subscript &&
           program.parent_of(use).children[0] == use;
         use = program[use].parent)
      ++subscripts;
    Role& role = roles[program[id].symbol];
    if (!is_arithmetic(program[use].type)) {
      role.is_opaque = true;
      continue;
    }
    role.subscripts = subscripts;
    role.is_floating = !program[use].type.is_integer();
    const bool is_target = is_store(program.parent_of(use)) && program.parent_of(use).children[0] == use;
    role.is_written |= is_target;
    role.is_counter |=
        is_target && subscripts == 0 && program.parent_of(program[use].parent).kind == Kind::for_loop;
    for (NodeId outer = use; outer != whole && is_expression(program[outer].kind);
         outer = program[outer].parent)
      role.is_index |=
          program.parent_of(outer).kind == Kind::subscript && program.parent_of(outer).children[1] == outer;
  }
  return roles;
}

/// Tells whether code needs nothing of its own file but variables.
bool can_be_grafted(const Program& donor, NodeId id) {
  return !is_scaffolding(donor.name_of(donor.root_of(id))) && !donor[id].range.empty() &&
         !donor[id].has_macro && !donor[id].is_frozen &&
         std::ranges::all_of(donor.subtree(id), [&](NodeId part) {
           const Node& node = donor[part];
           switch (node.kind) {
             case Kind::reference: return node.symbol != kNone;
             case Kind::call:
               return node.symbol != kNone && donor.name_of(part).starts_with("__builtin_") &&
                      donor.symbol_of(part).purity == Purity::computes;
             case Kind::variable:
               return is_arithmetic(node.type) && !node.children.empty() &&
                      !donor.symbol_of(part).is_static_storage &&
                      donor.text_of(part).starts_with(node.type.spelling.substr(0, 3));
             case Kind::cast:
               return is_arithmetic(node.type) &&
                      donor.text_of(part).starts_with("(" + node.type.spelling.substr(0, 3));
             case Kind::unary:
             case Kind::binary:
             case Kind::literal:
               return is_arithmetic(node.type) && (node.kind != Kind::unary || node.name != "*");
             case Kind::member:
             case Kind::label:
             case Kind::case_label:
             case Kind::switch_statement:
             case Kind::other_statement:
             case Kind::other_expression:
             case Kind::statement_expression: return false;
             default: return true;
           }
         });
}

/// Returns the donor's code with the variables of `site` in the place of its own, or nothing if too few fit.
/// `first` takes the place of one number that is only read.
std::optional<std::string> mapped_to(const Editable& editable, NodeId site, NodeId graft, std::string first) {
  const Program& donor = editable.donor;
  const Program& program = editable.program;
  std::map<SymbolId, Role> own_roles = roles_in(program, editable.function);
  const std::vector<SymbolId> visible = editable.variables_at(site);
  const std::string mark = fmt::format("{:x}", editable.random.below(4096));
  Renaming renaming;
  std::string declarations;
  for (const NodeId part : donor.subtree(graft))
    if (donor[part].kind == Kind::variable)
      renaming.try_emplace(donor.name_of(part), fmt::format("t{}_{}", renaming.size(), mark));
  for (const auto& [symbol, role] : roles_in(donor, graft)) {
    const std::string& name = donor.symbols[symbol].name;
    if (role.is_opaque || (role.subscripts != 0 && editable.must_keep_flow)) return std::nullopt;
    if (renaming.contains(name)) continue;
    std::vector<std::string> fitting;
    std::vector<std::string> best;
    for (const SymbolId candidate : visible) {
      const Symbol& variable = program.symbols[candidate];
      const Role& own = own_roles[candidate];
      const bool is_floating = own.subscripts == 0 ? !variable.type.is_integer() : own.is_floating;
      if (own.subscripts != role.subscripts || (own.subscripts == 0 && !is_arithmetic(variable.type)) ||
          (is_floating && !role.is_floating) ||
          (role.is_written &&
           (variable.type.is_const || own.is_counter || (own.subscripts != 0 && !own.is_written))))
        continue;
      fitting.push_back(variable.name);
      if (own.is_index == role.is_index) best.push_back(variable.name);
    }
    if (role.is_counter) {
      const std::string counter = fmt::format("t{}_{}", renaming.size(), mark);
      declarations += fmt::format("{} {} = 0; ", donor.symbols[symbol].type.spelling, counter);
      renaming[name] = counter;
    } else if (!first.empty() && role.subscripts == 0 && !role.is_written && !role.is_index) {
      renaming[name] = std::exchange(first, "");
    } else if (fitting.empty()) {
      return std::nullopt;
    } else {
      renaming[name] = editable.random.pick(best.empty() ? fitting : best);
    }
  }
  if (renaming.empty()) return std::nullopt;
  return declarations + rename(on_one_line(std::string(donor.text_of(graft))), renaming);
}

}  // namespace

std::optional<Edit> graft_expression(const Editable& editable, NodeId id) {
  const Program& donor = editable.donor;
  const Node& node = editable.program[id];
  if (donor.nodes.empty() || !editable.is_number(id) || editable.steers(id) || !is_arithmetic(node.type) ||
      node.range.size() > kLongestGraftedExpression)
    return std::nullopt;
  const auto stores = [](const Program& program, NodeId whole) {
    return std::ranges::any_of(program.subtree(whole), [&](NodeId part) { return is_store(program[part]); });
  };
  if (stores(editable.program, id)) return std::nullopt;
  for (int attempt = 0; attempt < kGraftAttempts; ++attempt) {
    const NodeId graft = editable.random.below(donor.nodes.size());
    if (!is_expression(donor[graft].kind) || donor[graft].kind == Kind::initializer_list ||
        donor[graft].end - graft < 3 || donor[graft].type.category != node.type.category ||
        donor[graft].range.size() > kLongestGraftedExpression || !can_be_grafted(donor, graft) ||
        stores(donor, graft))
      continue;
    if (const auto text = mapped_to(editable, id, graft, "(" + editable.text(id) + ")"))
      return editable.replace(id, "(" + *text + ")");
  }
  return std::nullopt;
}

std::optional<Edit> graft_statement(const Editable& editable, NodeId id) {
  const Program& donor = editable.donor;
  if (donor.nodes.empty() || !editable.is_plain_statement(id)) return std::nullopt;
  for (int attempt = 0; attempt < kGraftAttempts; ++attempt) {
    const NodeId graft = donor.statement_of(editable.random.below(donor.nodes.size()));
    if (graft == kNone || donor[graft].kind == Kind::declaration || donor[graft].end - graft < 6 ||
        donor[graft].range.size() > kLongestGraftedStatement || !can_be_grafted(donor, graft) ||
        jumps_out_of(donor, graft).any())
      continue;
    const auto text = mapped_to(editable, id, graft, "");
    if (!text) continue;
    // A function that ends in a block could be taken to return no value.
    if (editable.program[id].kind == Kind::return_statement &&
        editable.program.parent_of(id).kind == Kind::block)
      return editable.replace(id, fmt::format("{{ {} }} {}", *text, editable.text(id)));
    const bool goes_first = jumps_out_of(editable.program, id).any() || editable.random.percent(50);
    return editable.replace(id, goes_first ? fmt::format("{{ {{ {} }} {} }}", *text, editable.text(id))
                                           : fmt::format("{{ {} {{ {} }} }}", editable.text(id), *text));
  }
  return std::nullopt;
}

}  // namespace emifuzz::mutators::c
