#include "mutators/c/transforms/common/profiled.h"

namespace emifuzz::mutators::c {
namespace {

Rewrite rewrite_false_block(const Facts& facts, NodeId id, Random& random) {
  const std::string condition = decided_condition(facts, id, false, random);
  const std::string body = filler(facts, id, random);
  return {preceded_by(fmt::format("{} ({}) {{ {} }}", random.percent(85) ? "if" : "while", condition, body),
                      facts.program, id)};
}

}  // namespace

extern const Mutator kFalseBlock = {
    .name = "false-block",
    .category = category::kInclude,
    .rule = "inserting code behind a condition that the profiled values never meet changes nothing",
    .precondition = "a statement that reads an integer variable before it changes anything",
    .applies = has_known_values,
    .rewrite = rewrite_false_block,
    .needs_values = true,
    .is_structural = false,
    .is_barrier = true,
    .weight = 14,
};

}  // namespace emifuzz::mutators::c
