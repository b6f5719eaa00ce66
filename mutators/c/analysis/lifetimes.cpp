#include "mutators/c/analysis/lifetimes.h"

#include <set>

namespace emifuzz::mutators::c {
namespace {

bool is_compound_literal_pointed_at(const Program& program, NodeId id) {
  const Node& node = program[id];
  if (node.kind != Kind::other_expression || node.children.size() != 1 ||
      program[node.children[0]].kind != Kind::initializer_list)
    return false;
  while (program.parent_of(id).kind == Kind::parentheses || program.parent_of(id).name == "." ||
         (program.parent_of(id).kind == Kind::subscript && program[id].type.category == TypeClass::array))
    id = program[id].parent;
  return program[id].type.category == TypeClass::array ||
         (program.parent_of(id).kind == Kind::unary && program.parent_of(id).name == "&");
}

/// Returns the block that holds a node, or the statement that is a block of its own as the body of another.
NodeId scope_around(const Program& program, NodeId id) {
  NodeId statement = program.statement_of(id);
  if (statement == kNone) return kNone;
  while (is_label(program.parent_of(statement).kind)) statement = program[statement].parent;
  const bool is_simple =
      program[statement].kind == Kind::declaration || program[statement].kind == Kind::expression_statement;
  return is_simple && program.parent_of(statement).kind == Kind::block ? program[statement].parent
                                                                       : statement;
}

}  // namespace

std::vector<Hazard> lifetime_hazards(const Program& program, const EffectAnalysis& effects) {
  std::vector<Hazard> hazards;
  for (const NodeId function : program.functions()) {
    const bool has_labels = program.contains(function, Kind::label);
    std::set<NodeId> scopes;
    for (const NodeId id : program.subtree(program.body_of(function))) {
      const bool is_unmarked_variable = has_labels && program[id].kind == Kind::variable &&
                                        !program.symbol_of(id).is_static_storage &&
                                        effects.is_address_taken(program[id].symbol);
      if (is_unmarked_variable || is_compound_literal_pointed_at(program, id))
        scopes.insert(scope_around(program, id));
    }
    scopes.erase(kNone);
    scopes.erase(program.body_of(function));
    for (const NodeId scope : scopes) {
      for (const NodeId id : program.subtree(scope)) {
        if (program[id].name != "=" || program[id].type.category != TypeClass::pointer) continue;
        const Node& target = program[program.without_parentheses(program[id].children[0])];
        if (target.kind != Kind::reference ||
            !program.is_within(program.symbols[target.symbol].definition, scope))
          hazards.push_back(program.hazard_at(id, Hazard::Kind::undefined,
                                              "a pointer may outlive the object of an inner block"));
      }
    }
  }
  return hazards;
}

}  // namespace emifuzz::mutators::c
