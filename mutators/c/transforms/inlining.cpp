#include <algorithm>

#include "mutators/c/transforms/common/text.h"

namespace emifuzz::mutators::c {
namespace {

bool is_inlining_site(const Facts& facts, NodeId id) {
  const Program& program = facts.program;
  if (program[id].kind != Kind::function || program.symbol_of(id).is_external) return false;
  return std::ranges::none_of(program.declarations, [&](const Declaration& declaration) {
    if (!is_among(program.name_of(id), declaration.names)) return false;
    const std::string_view text = program.text_of(declaration.range);
    return !text.starts_with("static") || mentions(text.substr(0, text.find('{')), "__attribute__");
  });
}

Rewrite rewrite_inlining(const Facts& facts, NodeId id, Random& random) {
  const Program& program = facts.program;
  const bool can_force = !program.contains(id, Kind::call) && !program.contains(id, Kind::label) &&
                         !program.contains(id, Kind::other_expression) &&
                         !facts.effects.is_address_taken(program[id].symbol);
  if (can_force && random.percent(40)) return {"__attribute__((always_inline)) __inline__ @0"};
  return {
      fmt::format("__attribute__(({})) @0", random.one_of({"noinline", "noinline", "cold", "hot", "used"}))};
}

}  // namespace

extern const Mutator kInlining = {
    .name = "inlining",
    .category = category::kReplace,
    .rule = "telling the compiler to inline a function, or not to, changes nothing",
    .precondition = "a static function without attributes; forced only on one that calls nothing",
    .applies = is_inlining_site,
    .rewrite = rewrite_inlining,
    .needs_extensions = true,
};

}  // namespace emifuzz::mutators::c
