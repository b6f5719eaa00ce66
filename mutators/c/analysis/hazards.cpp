#include "mutators/c/analysis/hazards.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "mutators/c/library.h"
#include "mutators/c/tokens.h"

namespace emifuzz::mutators::c {
namespace {

bool is_discarded(const Program& program, NodeId id) {
  const Node& parent = program[program[id].parent];
  if (parent.kind == Kind::parentheses) return is_discarded(program, program[id].parent);
  return (parent.kind == Kind::expression_statement && !parent.is_frozen) ||
         (parent.kind == Kind::cast && parent.type.category == TypeClass::none);
}

void add_call_hazards(const Program& program, std::vector<Hazard>& hazards) {
  std::set<NodeId> must_return;
  for (const NodeId id : program.all()) {
    if (program[id].kind != Kind::call || program[id].symbol == kNone) continue;
    const Symbol& callee = program.symbols[program[id].symbol];
    if (callee.definition == kNone && reads_the_environment(callee.name))
      hazards.push_back(
          {program[id].line, fmt::format("may vary between runs: it calls {}", callee.name), id});
    if (callee.definition == kNone) continue;
    if (callee.type.category != TypeClass::none && !is_discarded(program, id))
      must_return.insert(callee.definition);
    if (program[id].children.size() < program[callee.definition].children.size())
      hazards.push_back(
          {program[id].line, fmt::format("undefined behaviour: too few arguments for {}", callee.name), id});
  }
  for (const NodeId function : must_return) {
    const NodeId body = program[function].children.back();
    const std::vector<NodeId>& statements = program[body].children;
    if (!statements.empty() && program[statements.back()].kind == Kind::return_statement) continue;
    hazards.push_back({program[function].line,
                       fmt::format("undefined behaviour: {} ends without returning the value that is used",
                                   program.name_of(function)),
                       body});
  }
}

/// For the first word that tells the program something about `subject`.
void add_word_hazard(const Program& program, bool (*reveals)(std::string_view), std::string_view subject,
                     std::vector<Hazard>& hazards) {
  for (const Token& token : tokenize(program.text)) {
    if (token.kind != TokenKind::word || !reveals(token.text)) continue;
    const auto line = 1 + std::ranges::count(program.text_of(Range{0, token.range.begin}), '\n');
    hazards.push_back({static_cast<int>(line),
                       fmt::format("the result may depend on {}: it uses {}", subject, token.text)});
    return;
  }
}

}  // namespace

std::vector<Hazard> find_hazards(const Program& program, const EffectAnalysis& effects) {
  std::vector<Hazard> hazards = program.hazards;
  std::ranges::copy(effects.order_hazards(), std::back_inserter(hazards));
  add_call_hazards(program, hazards);
  add_word_hazard(program, reveals_the_compiler, "the compiler or its flags", hazards);
  return hazards;
}

std::vector<Hazard> find_portability_hazards(const Program& program) {
  std::vector<Hazard> hazards;
  for (const NodeId id : program.all())
    if (program[id].type.spelling == "long double")
      hazards.push_back({program[id].line, "the result may depend on the machine: it uses long double", id});
  add_word_hazard(program, reveals_the_machine, "the machine", hazards);
  return hazards;
}

}  // namespace emifuzz::mutators::c
