#include "mutators/c/transforms/common/loops.h"

namespace emifuzz::mutators::c {
namespace {

Rewrite rewrite_unroll(const Facts& facts, NodeId id, Random& random) {
  const Loop loop = parts_of_loop(facts.program, id, id);
  std::string copies = loop.body;
  for (int count = random.one_of({1, 1, 2}); count > 0; --count)
    copies += fmt::format(" {}; if (!({})) break; {}", loop.step, loop.test, loop.body);
  return {fmt::format("for ({} {}; {}) {{ {} }}", loop.start, loop.test, loop.step, copies)};
}

}  // namespace

extern const Mutator kUnroll = {
    .name = "unroll",
    .category = category::kDivide,
    .rule = "writing the body of a loop two or three times over changes nothing",
    .precondition = "a `for` or `while` loop without labels or static variables",
    .applies = is_plain_loop,
    .rewrite = rewrite_unroll,
    .weight = 20,
};

}  // namespace emifuzz::mutators::c
