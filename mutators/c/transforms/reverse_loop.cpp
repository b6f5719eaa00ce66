#include <algorithm>

#include "mutators/c/transforms/common/loops.h"

namespace emifuzz::mutators::c {
namespace {

/// Tells whether each use of an array is of the element that the counter names.
bool is_used_by_counter(const Program& program, const std::vector<NodeId>& uses, SymbolId counter) {
  return std::ranges::all_of(uses, [&](NodeId use) {
    const Node& parent = program.parent_of(use);
    return parent.kind == Kind::subscript && program[use].type.category == TypeClass::array &&
           parent.type.is_integer() && program[parent.children[1]].kind == Kind::reference &&
           program[parent.children[1]].symbol == counter;
  });
}

/// Tells whether each use of an integer is a statement that adds to it, by one commutative operator.
bool is_only_accumulated(const Program& program, const std::vector<NodeId>& uses) {
  const std::string& name = program[program[uses.front()].parent].name;
  const Type& type = program[uses.front()].type;
  const bool wraps = !type.is_signed && type.bits >= 32;
  if (!type.is_integer() || type.bits == 1 ||
      !(name == "^=" || name == "|=" || name == "&=" || (name == "+=" && wraps)))
    return false;
  return std::ranges::all_of(uses, [&](NodeId use) {
    const Node& store = program.parent_of(use);
    if (store.name != name || store.children[0] != use) return false;
    const Type& term = program[store.children[1]].type;
    return program[store.parent].kind == Kind::expression_statement && !program[store.parent].is_frozen &&
           term.is_integer() && (name != "+=" || term.bits <= type.bits);
  });
}

bool is_reverse_loop_site(const Facts& facts, NodeId id) {
  const Program& program = facts.program;
  const auto loop = counted_loop(facts, id);
  if (!loop || program[loop->first].kind != Kind::literal || program[loop->counter].type.bits < 32 ||
      program.contains(loop->body, Kind::call))
    return false;
  const Jumps jumps = jumps_out_of(program, loop->body);
  const Effects effects = facts.effects.of(loop->body);
  return !jumps.breaks && !jumps.leaves && !effects.writes_memory &&
         std::ranges::all_of(effects.writes, [&](SymbolId symbol) {
           if (is_defined_within(program, symbol, loop->body)) return true;
           const std::vector<NodeId> uses = program.uses_of(symbol, loop->body);
           return !(effects.reads_memory && facts.effects.is_address_taken(symbol)) &&
                  (is_used_by_counter(program, uses, program[loop->counter].symbol) ||
                   is_only_accumulated(program, uses));
         });
}

Rewrite rewrite_reverse_loop(const Facts& facts, NodeId id, Random& /*random*/) {
  const CountedLoop loop = counted_loop(facts, id).value();
  return {
      fmt::format("{{ if (({0})({2}) < ({3})) for ({0} {1} = ({3}); {1} > ({0})({2});) {{ {1}--; {4} }} }}",
                  facts.program[loop.counter].type.spelling, facts.program.name_of(loop.counter),
                  hole(id, loop.first), hole(id, loop.bound), braced(id, loop.body))};
}

}  // namespace

extern const Mutator kReverseLoop = {
    .name = "reverse-loop",
    .category = category::kSymmetry,
    .rule = "running a loop of independent iterations backwards changes nothing",
    .precondition =
        "a counted loop that writes only its own locals, the elements a[i], and sums that it does not read",
    .applies = is_reverse_loop_site,
    .rewrite = rewrite_reverse_loop,
    .weight = 15,
};

}  // namespace emifuzz::mutators::c
