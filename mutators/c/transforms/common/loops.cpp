#include "mutators/c/transforms/common/loops.h"

#include <algorithm>

namespace emifuzz::mutators::c {

bool is_plain_loop(const Facts& facts, NodeId id) {
  const Program& program = facts.program;
  const Node& node = program[id];
  if (node.kind != Kind::for_loop && node.kind != Kind::while_loop) return false;
  // In the header, a jump or a compound literal would come to belong to another loop or block.
  return can_move_parts(program, id) && can_copy(facts, id) &&
         std::ranges::none_of(std::views::iota(id, node.children.back()), [&](NodeId part) {
           return program[part].kind == Kind::statement_expression ||
                  program[part].kind == Kind::initializer_list;
         });
}

Loop parts_of_loop(const Program& program, NodeId site, NodeId loop) {
  const std::vector<NodeId>& parts = program[loop].children;
  Loop result{.start = ";",
              .test = hole(site, parts[0]),
              .body = braced(site, parts.back()),
              .jumps = jumps_out_of(program, parts.back())};
  if (program[loop].kind == Kind::while_loop) return result;
  const auto clause = [&](std::size_t index, const char* otherwise) {
    return program[parts[index]].kind == Kind::absent ? otherwise : hole(site, parts[index]);
  };
  result.start = clause(0, "") + (program[parts[0]].kind == Kind::declaration ? "" : ";");
  result.test = clause(1, "1");
  result.step = clause(2, "");
  return result;
}

std::optional<CountedLoop> counted_loop(const Facts& facts, NodeId id) {
  const Program& program = facts.program;
  if (program[id].kind != Kind::for_loop) return std::nullopt;
  const std::vector<NodeId>& parts = program[id].children;
  const Node& start = program[parts[0]];
  const Node& test = program[parts[1]];
  const Node& step = program[parts[2]];
  if (start.kind != Kind::declaration || start.children.size() != 1 || test.kind != Kind::binary ||
      test.name != "<" || step.name != "++" || !is_plain_loop(facts, id))
    return std::nullopt;
  const Node& counter = program[start.children[0]];
  const auto is_counter = [&](NodeId use) {
    return program[use].kind == Kind::reference && program[use].symbol == counter.symbol;
  };
  if (!counter.type.is_integer() || counter.type.bits == 1 || counter.children.empty() ||
      !is_counter(test.children[0]) || !is_counter(step.children[0]) ||
      facts.effects.is_address_taken(counter.symbol))
    return std::nullopt;

  const CountedLoop loop{start.children[0], counter.children[0], test.children[1], parts[3]};
  const Effects body = facts.effects.of(loop.body);
  for (const NodeId limit : {loop.first, loop.bound}) {
    const Effects effects = facts.effects.of(limit);
    if (program[limit].range.empty() || !program[limit].type.is_integer() ||
        program[limit].kind == Kind::initializer_list || effects.changes_something() ||
        effects.reads.contains(counter.symbol) || facts.effects.interfere(effects, body))
      return std::nullopt;
  }
  return body.writes.contains(counter.symbol) ? std::nullopt : std::optional(loop);
}

}  // namespace emifuzz::mutators::c
