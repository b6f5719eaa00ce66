#include "mutators/c/transforms/common/text.h"

namespace emifuzz::mutators::c {
namespace {

bool is_constant_value_site(const Facts& facts, NodeId id) {
  const auto seen = facts.profile.values.find(id);
  return facts.program[id].kind == Kind::reference && seen != facts.profile.values.end() &&
         seen->second.low == seen->second.high;
}

Rewrite rewrite_constant_value(const Facts& facts, NodeId id, Random& random) {
  const Type& type = facts.program[id].type;
  const std::string literal = literal_of(static_cast<std::uint64_t>(facts.profile.values.at(id).low), type);
  if (random.percent(60)) return {fmt::format("(({}){})", type.spelling, literal)};
  // This value is known only after the front end has folded what it can.
  const std::string name = fresh_name("known", id);
  return {name + "()", fmt::format("static {} {}(void) {{ return {}; }}", type.spelling, name, literal)};
}

}  // namespace

extern const Mutator kConstantValue = {
    .name = "constant-value",
    .category = category::kReplace,
    .rule = "replacing a variable by the one value that it had there changes nothing",
    .precondition = "a read of an integer variable that gave the same value each time",
    .applies = is_constant_value_site,
    .rewrite = rewrite_constant_value,
    .needs_values = true,
    .is_structural = false,
    .weight = 14,
};

}  // namespace emifuzz::mutators::c
