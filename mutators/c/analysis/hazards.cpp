#include "mutators/c/analysis/hazards.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "mutators/c/analysis/library.h"
#include "mutators/c/frontend/tokens.h"

namespace emifuzz::mutators::c {
namespace {

void add_call_hazards(const Program& program, std::vector<Hazard>& hazards) {
  std::set<NodeId> must_return;
  for (const NodeId id : program.all()) {
    if (program[id].kind != Kind::call || program[id].symbol == kNone) continue;
    const Symbol& callee = program.symbols[program[id].symbol];
    if (callee.definition == kNone) {
      if (is_unrepeatable(callee.name))
        hazards.push_back(program.hazard_at(
            id, Hazard::Kind::undefined,
            fmt::format("the result may differ from build to build: it calls {}", callee.name)));
      // No flag stops a compiler from folding the built-in form.
      if (callee.name.starts_with("__builtin_") && is_inexact(callee.name))
        hazards.push_back(program.hazard_at(id, Hazard::Kind::undefined,
                                            fmt::format("the last digits of {} are not fixed", callee.name)));
      continue;
    }
    if (callee.type.category != TypeClass::none && !is_discarded(program, id))
      must_return.insert(callee.definition);
    if (program[id].children.size() < program[callee.definition].children.size())
      hazards.push_back(
          program.hazard_at(id, Hazard::Kind::undefined,
                            fmt::format("undefined behaviour: too few arguments for {}", callee.name)));
  }
  for (const NodeId function : must_return) {
    const NodeId body = program[function].children.back();
    const std::vector<NodeId>& statements = program[body].children;
    // No probe can tell whether a body with a directive in it comes to its end. MSan can.
    if (program[body].range.empty() ||
        (!statements.empty() && program[statements.back()].kind == Kind::return_statement))
      continue;
    hazards.push_back(
        program.hazard_at(body, Hazard::Kind::undefined,
                          fmt::format("undefined behaviour: {} ends without returning the value that is used",
                                      program.name_of(function))));
  }
}

}  // namespace

bool is_discarded(const Program& program, NodeId call) {
  const Node& parent = program[program[call].parent];
  if (parent.kind == Kind::parentheses) return is_discarded(program, program[call].parent);
  if (parent.name == ",") return parent.children[0] == call || is_discarded(program, program[call].parent);
  if (parent.kind == Kind::for_loop) return parent.children[1] != call;
  return (parent.kind == Kind::expression_statement && !parent.is_frozen) ||
         (parent.kind == Kind::cast && parent.type.category == TypeClass::none);
}

std::vector<Hazard> find_hazards(const Program& program, const EffectAnalysis& effects) {
  std::vector<Hazard> hazards = program.hazards;
  std::ranges::copy(effects.order_hazards(), std::back_inserter(hazards));
  add_call_hazards(program, hazards);
  return hazards;
}

std::vector<Hazard> find_portability_hazards(const Program& program) {
  const auto cause = [](std::string_view word) {
    return fmt::format("the result depends on the machine: it uses {}", word);
  };
  std::vector<Hazard> hazards;
  for (const NodeId id : program.all())
    if (program[id].type.spelling == "long double")
      hazards.push_back(program.hazard_at(id, Hazard::Kind::compiler_defined, cause("long double")));
  for (const Token& token : tokenize(program.text))
    if (token.kind == TokenKind::word && is_machine_specific(token.text))
      hazards.push_back({.kind = Hazard::Kind::compiler_defined, .cause = cause(token.text)});
  return hazards;
}

}  // namespace emifuzz::mutators::c
