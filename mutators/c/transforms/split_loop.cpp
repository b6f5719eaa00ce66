#include <algorithm>

#include "mutators/c/transforms/common/loops.h"

namespace emifuzz::mutators::c {
namespace {

/// Returns the statements of the body, if they are two or more and each is independent of the first.
std::vector<NodeId> separable_statements(const Facts& facts, NodeId body) {
  const Program& program = facts.program;
  const std::vector<NodeId>& parts = program[body].children;
  if (program[body].kind != Kind::block || parts.size() < 2 || !can_move_parts(program, body) ||
      program[parts[0]].kind == Kind::declaration)
    return {};
  const bool are_separable = std::all_of(parts.begin() + 1, parts.end(),
                                         [&](NodeId part) { return are_independent(facts, parts[0], part); });
  return are_separable ? parts : std::vector<NodeId>{};
}

bool is_split_loop_site(const Facts& facts, NodeId id) {
  const auto loop = counted_loop(facts, id);
  return loop && !jumps_out_of(facts.program, loop->body).breaks;
}

Rewrite rewrite_split_loop(const Facts& facts, NodeId id, Random& random) {
  const CountedLoop counted = counted_loop(facts, id).value();
  const Loop loop = parts_of_loop(facts.program, id, id);
  if (const std::vector<NodeId> parts = separable_statements(facts, counted.body);
      !parts.empty() && random.percent(70)) {
    const std::string header = fmt::format("for ({} {}; {})", loop.start, loop.test, loop.step);
    return {fmt::format("{{ {0} {1} {0} {2} }}", header, braced(id, parts[0]),
                        block_of(id, {parts.begin() + 1, parts.end()}))};
  }
  return {fmt::format("{{ {0} for (; ({1}) && {4} < {5}; {2}) {3} for (; {1}; {2}) {3} }}", loop.start,
                      loop.test, loop.step, loop.body, facts.program.name_of(counted.counter),
                      random.one_of({1, 3, 4, 8, 9, 16}))};
}

}  // namespace

extern const Mutator kSplitLoop = {
    .name = "split-loop",
    .category = category::kDivide,
    .rule = "running a loop as two, over halves of its range or of its body, changes nothing",
    .precondition = "a counted loop without `break`; the halves of a body are independent",
    .applies = is_split_loop_site,
    .rewrite = rewrite_split_loop,
    .weight = 25,
};

}  // namespace emifuzz::mutators::c
