#include "mutators/c/transforms/common/statements.h"

#include <algorithm>

namespace emifuzz::mutators::c {

Jumps jumps_out_of(const Program& program, NodeId statement) {
  Jumps jumps;
  for (const NodeId id : program.subtree(statement)) {
    const Kind kind = program[id].kind;
    jumps.leaves |= kind == Kind::return_statement || kind == Kind::goto_statement;
    if (kind != Kind::break_statement && kind != Kind::continue_statement) continue;
    bool is_caught = false;
    for (NodeId inner = id; inner != statement; inner = program[inner].parent) {
      const Kind outer = program.parent_of(inner).kind;
      is_caught |= program[inner].is_statement &&
                   (is_loop(outer) || (outer == Kind::switch_statement && kind == Kind::break_statement));
    }
    (kind == Kind::break_statement ? jumps.breaks : jumps.continues) |= !is_caught;
  }
  return jumps;
}

bool takes_code_before(const Node& node) { return node.is_statement && !is_label(node.kind); }

bool can_copy(const Facts& facts, NodeId statement) {
  const Program& program = facts.program;
  return can_move(program, statement) && facts.flow.is_entered_only_at_top(statement) &&
         std::ranges::none_of(program.subtree(statement), [&](NodeId id) {
           const Kind kind = program[id].kind;
           return kind == Kind::label || kind == Kind::other_statement ||
                  (kind == Kind::variable && program.symbol_of(id).is_static_storage);
         });
}

bool keeps_function_from_ending(const Facts& facts, NodeId statement) {
  const Program& program = facts.program;
  const NodeId function = program.root_of(statement);
  if (program[function].type.category == TypeClass::none || program.name_of(function) == "main") return false;
  const NodeId last = program[program.body_of(function)].children.back();
  if (last != statement && program[last].kind == Kind::return_statement) return false;
  const bool ends_in_call =
      program[program.statement_of(program[statement].end - 1)].kind == Kind::expression_statement &&
      facts.effects.of(statement).is_observable;
  return !facts.flow.falls_through(statement) || ends_in_call;
}

bool are_independent(const Facts& facts, NodeId first, NodeId second) {
  for (const NodeId id : {first, second})
    if (jumps_out_of(facts.program, id).any() || !facts.flow.is_entered_only_at_top(id) ||
        facts.program.contains(id, Kind::other_statement))
      return false;
  const Effects one = facts.effects.of(first);
  const Effects other = facts.effects.of(second);
  return !one.is_observable && !other.is_observable && !facts.effects.interfere(one, other);
}

bool is_defined_within(const Program& program, SymbolId symbol, NodeId scope) {
  return program.is_within(program.symbols[symbol].definition, scope);
}

}  // namespace emifuzz::mutators::c
