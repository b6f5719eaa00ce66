#include "mutators/sql/transform/polarity.h"

#include "mutators/sql/syntax/build.h"

namespace emifuzz::mutators::sql {
namespace {

bool pads(const Node& join, std::size_t side) {
  // The rarer joins count as padding both sides, as no relation may rely on their rows one by one.
  return !is_plain_join(join) || mentions(join.text, "FULL") ||
         mentions(join.text, side == slot::kLeft ? "RIGHT" : "LEFT");
}

std::size_t place_of(const Node& kid, const Node& parent) {
  return static_cast<std::size_t>(&kid - parent.kids.data());
}

}  // namespace

bool is_inner_join(const Node& node) {
  return node.is(Kind::join) && !pads(node, slot::kLeft) && !pads(node, slot::kRight);
}

bool merges_columns(const Node& node) {
  return node.is(Kind::join) && (node.text.starts_with("NATURAL") || node[slot::kUsing].present());
}

bool contributes_row_by_row(const Node& item, const Analysis& analysis) {
  const Node& parent = *analysis.at(item).parent;
  return !parent.is(Kind::join) ||
         (!pads(parent, place_of(item, parent)) && contributes_row_by_row(parent, analysis));
}

int polarity_of_input(const Node& core, const Analysis& analysis) {
  return analysis.at(core).aggregates || analysis.at(core).windows ? 0 : polarity(core, analysis);
}

int polarity(const Node& node, const Analysis& analysis) {
  const Node* above = analysis.at(node).parent;
  if (above == nullptr) return 1;
  const Node& parent = *above;
  const std::size_t place = place_of(node, parent);
  int sign = 0;
  switch (parent.kind) {
    case Kind::core:
      if (place != slot::kHaving) return polarity_of_input(parent, analysis);
      sign = analysis.at(parent).windows ? 0 : 1;
      break;
    case Kind::join:
      sign = static_cast<int>(place == slot::kOn ? is_inner_join(parent) : !pads(parent, place));
      break;
    case Kind::select:
      sign = static_cast<int>(place == slot::kBody && !parent[slot::kLimit].present());
      break;
    case Kind::compound: sign = parent.text.starts_with("EXCEPT") && place == 1 ? -1 : 1; break;
    case Kind::derived:
    case Kind::exists: sign = 1; break;
    case Kind::in_query: sign = place == 0 ? 0 : is_existential(parent) ? 1 : -1; break;
    case Kind::binary: sign = static_cast<int>(parent.text == "AND" || parent.text == "OR"); break;
    case Kind::unary: sign = parent.text == "NOT" ? -1 : 0; break;
    default: break;
  }
  return sign == 0 ? 0 : sign * polarity(parent, analysis);
}

}  // namespace emifuzz::mutators::sql
