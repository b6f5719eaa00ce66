#include "mutators/c/transforms/common/text.h"

namespace emifuzz::mutators::c {
namespace {

bool is_opaque_value_site(const Facts& facts, NodeId id) {
  const Node& node = facts.program[id];
  return node.kind == Kind::literal && is_replaceable_integer(node) && !node.has_macro &&
         can_move(facts.program, id);
}

Rewrite rewrite_opaque_value(const Facts& facts, NodeId id, Random& random) {
  const Type& type = facts.program[id].type;
  const std::string_view literal = facts.program.text_of(id);
  const std::string name = fresh_name("value", id);
  if (random.percent(65)) {
    // Only whole-file analysis shows that nothing writes to a static one.
    const char* storage = random.one_of({"", "volatile ", "static ", "static ", "static const "});
    return {name, fmt::format("{}{} {} = {};", storage, type.spelling, name, literal)};
  }
  const int offset = random.one_of({1, 2, 71, 256});
  return {fmt::format("(({})({} - {}u))", type.spelling, name, offset),
          fmt::format("static {0} {1} = ({0}){2} + {3};", unsigned_for(type), name, literal, offset)};
}

}  // namespace

extern const Mutator kOpaqueValue = {
    .name = "opaque-value",
    .category = category::kReplace,
    .rule = "replacing a constant by an equal value that is computed, or read at run time, changes nothing",
    .precondition = "an integer literal where no constant is needed",
    .applies = is_opaque_value_site,
    .rewrite = rewrite_opaque_value,
    .is_structural = false,
};

}  // namespace emifuzz::mutators::c
