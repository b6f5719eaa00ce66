#include "mutators/sql/generate/generator.h"

namespace emifuzz::mutators::sql {

Node ExpressionGenerator::any_column(const Visible& visible) {
  const Visible* level = &visible;
  while (level->outer != nullptr && (level->columns.empty() || percent(15))) level = level->outer;
  if (level->columns.empty()) return value(Sort::any);
  const Reference* reference = &random_.pick(level->columns);
  // Nothing can be compared with a column whose type is not known.
  for (int tries = 4; tries > 0 && reference->type.sort == Sort::other; --tries)
    reference = &random_.pick(level->columns);
  const Node& chosen = reference->column;
  // From further out, a name without a qualifier would be caught by the tables in between.
  return level != &visible && chosen.label.empty() ? level->columns.front().column : chosen;
}

Node ExpressionGenerator::maybe_collated(Node expression) {
  return percent(policy_.collate_operator)
             ? make(Kind::collate, random_.pick(generation_.collations), std::move(expression))
             : expression;
}

Node ExpressionGenerator::comparand(const Visible& visible, int depth, Sort sort) {
  if (percent(42)) return operand_of(sort, visible, depth);
  if (depth > 0 && percent(policy_.computed / 3)) return computed_of(sort, {}, 1);
  return maybe_collated(value(sort));
}

Node ExpressionGenerator::ordering(Node term) {
  Node node = make(Kind::ordering, percent(35) ? "DESC" : "", std::move(term));
  if (dialect_.has(OptionalSyntax::nulls_order) && percent(15))
    node.label = one_of({"NULLS FIRST", "NULLS LAST"});
  return node;
}

Sort ExpressionGenerator::comparable_sort(const Node& term, const Visible& visible) {
  const Sort sort = sort_of(term, visible);
  if (sort == Sort::other) return Sort::any;
  if (sort == Sort::collated_text && percent(50)) return Sort::text;
  if (sort == Sort::timestamp && percent(15)) return Sort::date;
  if (!is_number(sort) || policy_.integers_only || percent(85)) return sort;
  return sort == Sort::integer ? random_.one_of({Sort::decimal, Sort::decimal, Sort::real}) : Sort::integer;
}

Node ExpressionGenerator::json_document(const Visible& visible) {
  if (percent(35))
    return string_literal(one_of({"[1,\"a\",null]", "{\"a\":1.0}", "[[1],{\"a\":\"1\"}]", "1"}));
  return percent(60) ? call("json_array", any_column(visible), integer(1))
                     : call("json_object", string_literal("a"), any_column(visible));
}

}  // namespace emifuzz::mutators::sql
