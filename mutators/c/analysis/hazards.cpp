#include "mutators/c/analysis/hazards.h"

#include <algorithm>
#include <set>

#include "mutators/c/analysis/library.h"
#include "mutators/c/analysis/lifetimes.h"
#include "mutators/c/frontend/tokens.h"

namespace emifuzz::mutators::c {
namespace {

void add_call_hazards(const Program& program, std::vector<Hazard>& hazards) {
  const auto add = [&](NodeId id, std::string cause) {
    hazards.push_back(program.hazard_at(id, Hazard::Kind::undefined, std::move(cause)));
  };
  std::set<NodeId> must_return;
  for (const NodeId id : program.all()) {
    if (program[id].kind != Kind::call || program[id].symbol == kNone) continue;
    const Symbol& callee = program.symbol_of(id);
    if (callee.definition == kNone) {
      if (is_unrepeatable(callee.name))
        add(id, "the result may differ from build to build: it calls " + callee.name);
      // No flag stops a compiler from folding the built-in form.
      if (callee.name.starts_with("__builtin_") && is_inexact(callee.name))
        add(id, "the last digits of " + callee.name + " are not fixed");
      continue;
    }
    if (callee.type.category != TypeClass::none && !is_discarded(program, id))
      must_return.insert(callee.definition);
    if (program[id].children.size() < program[callee.definition].children.size())
      add(id, "undefined behaviour: too few arguments for " + callee.name);
  }
  for (const NodeId function : must_return) {
    const NodeId body = program.body_of(function);
    const std::vector<NodeId>& statements = program[body].children;
    // No probe can tell whether a body with a directive in it comes to its end. MSan can.
    if (program[body].range.empty() ||
        (!statements.empty() && program[statements.back()].kind == Kind::return_statement))
      continue;
    add(body, "undefined behaviour: " + program.name_of(function) +
                  " ends without returning the value that is used");
  }
}

}  // namespace

bool is_discarded(const Program& program, NodeId call) {
  const Node& parent = program.parent_of(call);
  if (parent.kind == Kind::parentheses) return is_discarded(program, program[call].parent);
  if (parent.name == ",") return parent.children[0] == call || is_discarded(program, program[call].parent);
  if (parent.kind == Kind::for_loop) return parent.children[1] != call;
  return (parent.kind == Kind::expression_statement && !parent.is_frozen) ||
         (parent.kind == Kind::cast && parent.type.category == TypeClass::none);
}

std::vector<Hazard> find_hazards(const Program& program, const EffectAnalysis& effects) {
  std::vector<Hazard> hazards = program.hazards;
  std::ranges::copy(effects.order_hazards(), std::back_inserter(hazards));
  std::ranges::copy(lifetime_hazards(program, effects), std::back_inserter(hazards));
  add_call_hazards(program, hazards);
  return hazards;
}

std::vector<Hazard> find_portability_hazards(const Program& program) {
  const std::string cause = "the result depends on the machine: it uses ";
  std::vector<Hazard> hazards;
  for (const NodeId id : program.all())
    if (program[id].type.spelling == "long double")
      hazards.push_back(program.hazard_at(id, Hazard::Kind::compiler_defined, cause + "long double"));
  for (const Token& token : tokenize(program.text))
    if (token.kind == TokenKind::word && is_machine_specific(token.text))
      hazards.push_back({.kind = Hazard::Kind::compiler_defined, .cause = cause + std::string(token.text)});
  return hazards;
}

}  // namespace emifuzz::mutators::c
