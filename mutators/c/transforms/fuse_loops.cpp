#include "mutators/c/transforms/common/loops.h"

namespace emifuzz::mutators::c {
namespace {

std::vector<NodeId> fusable_loops(const Facts& facts, NodeId block) {
  const Program& program = facts.program;
  std::vector<NodeId> pairs;
  for (const NodeId first : program[block].children) {
    const NodeId second = program[first].end;
    if (second == program[block].end || program[second].kind != Kind::for_loop) continue;
    const auto one = counted_loop(facts, first);
    const auto other = one ? counted_loop(facts, second) : std::nullopt;
    if (other && head_of(program, first) == head_of(program, second) &&
        are_independent(facts, one->body, other->body))
      pairs.push_back(first);
  }
  return pairs;
}

bool is_fuse_loops_site(const Facts& facts, NodeId id) {
  return facts.program[id].kind == Kind::block && !fusable_loops(facts, id).empty() &&
         can_move_parts(facts.program, id);
}

Rewrite rewrite_fuse_loops(const Facts& facts, NodeId id, Random& random) {
  const Program& program = facts.program;
  const std::vector<NodeId> pairs = fusable_loops(facts, id);
  const NodeId first = random.pick(pairs);
  const NodeId second = program[first].end;
  const Loop loop = parts_of_loop(program, id, first);
  std::string pattern = "{ ";
  for (const NodeId statement : program[id].children) {
    if (statement == first)
      pattern += fmt::format("for ({} {}; {}) {{ {} {} }} ", loop.start, loop.test, loop.step, loop.body,
                             braced(id, program[second].children.back()));
    if (statement != first && statement != second) pattern += hole(id, statement) + " ";
  }
  return {pattern + "}"};
}

}  // namespace

extern const Mutator kFuseLoops = {
    .name = "fuse-loops",
    .category = category::kDivide,
    .rule = "running two neighbouring loops as one changes nothing",
    .precondition = "counted loops with the same header, whose bodies are independent",
    .applies = is_fuse_loops_site,
    .rewrite = rewrite_fuse_loops,
    .weight = 40,
};

}  // namespace emifuzz::mutators::c
