#include <algorithm>
#include <span>
#include <utility>

#include "mutators/sql/generate/generator.h"

namespace emifuzz::mutators::sql {

Sort Generator::any_sort() { return sort_named(random_.pick(policy_.column_types)); }

Sort Generator::sort_of(const Node& expression, const Visible& visible) const {
  if (!is_typed()) return Sort::any;
  // Over groups, a whole expression takes the place of a column.
  for (const Visible* level = &visible; level != nullptr; level = level->outer) {
    const auto found = std::ranges::find(level->columns, expression, &Reference::column);
    if (found != level->columns.end()) return found->type.sort;
  }
  const auto found = std::ranges::find(subqueries_, expression, &Reference::column);
  if (found != subqueries_.end()) return found->type.sort;
  return combine_sorts(expression, [&](const Node& operand) { return sort_of(operand, visible); });
}

Type Generator::type_of(const Node& expression, const Visible& visible) const {
  return is_typed() ? Type{.sort = sort_of(expression, visible)} : visible.type_of(expression);
}

Sort Generator::sort_beside(const Node& term, const Visible& visible) {
  const Sort sort = sort_of(term, visible);
  if (sort == Sort::other) return Sort::any;
  if (!is_number(sort) || policy_.integers_only || percent(85)) return sort;
  return sort == Sort::integer ? random_.one_of({Sort::decimal, Sort::decimal, Sort::real}) : Sort::integer;
}

Generator::Wanted Generator::to_match(const Node& left, const Visible& visible) {
  const std::span terms = left.is(Kind::row) ? std::span(left.kids) : std::span(&left, 1);
  Wanted wanted{.outer = &visible, .width = terms.size()};
  for (const Node& term : terms)
    if (is_typed()) wanted.sorts.push_back(sort_beside(term, visible));
  return wanted;
}

Node Generator::operand_of(Sort sort, const Visible& visible, int depth) {
  if (!is_typed()) return operand(visible, depth);
  if (sort == Sort::any) {
    const Sort of_column = sort_of(any_column(visible), visible);
    sort = percent(90) && of_column != Sort::other ? of_column : any_sort();
  }
  if (!visible.paths.empty() && percent(22)) {
    const Node& term = random_.pick(random_.pick(visible.paths).terms);
    if (sort_of(term, visible) == sort) return term;
  }
  if (depth > 0 && percent(if_subquery(policy_.scalar_subquery))) return typed_subquery(sort, visible);
  if (depth > 0 && percent(policy_.computed)) return computed_of(sort, visible, depth);
  for (int tries = percent(5) ? 0 : 8; tries > 0; --tries) {
    if (Node chosen = any_column(visible); sort_of(chosen, visible) == sort) return chosen;
  }
  return depth > 0 && percent(40) ? computed_of(sort, visible, depth) : value(sort);
}

Node Generator::computed_of(Sort sort, const Visible& visible, int depth) {
  if (sort == Sort::any) sort = any_sort();
  const auto is_at_hand = [&](const Node& node) {
    return node.is(Kind::column) && std::ranges::any_of(visible.columns, [&](const Reference& reference) {
             return reference.type.sort == sort_of_hole(node);
           });
  };
  std::vector<const Form*> fitting;
  for (const Form& form : dialect_.forms())
    if (form.role < Role::counting && form.result == sort) fitting.push_back(&form);
  if (fitting.empty()) return value(sort);
  // A form over sorts that no column has gives a constant.
  const Form* chosen = random_.pick(fitting);
  for (int tries = 3; tries > 0 && !any_node(chosen->pattern, is_at_hand); --tries)
    chosen = random_.pick(fitting);
  return filled(*chosen, visible, depth - 1);
}

Node Generator::filled(const Form& form, const Visible& visible, int depth) {
  bool is_first = true;
  const auto fill = [&](const auto& self, Node& node) -> void {
    if (!node.is(Kind::column)) {
      for (Node& kid : node.kids) self(self, kid);
    } else if (node.text == "c") {
      node = predicate(visible, depth);
    } else if (node.text == "k" || node.text == "p") {
      node = integer(random_.between(node.text == "k" ? -2 : 1, 3));
    } else {
      const Sort sort = sort_of_hole(node);
      node =
          std::exchange(is_first, false) ? operand_of(sort, visible, depth) : comparand(visible, depth, sort);
    }
  };
  Node made = form.pattern;
  fill(fill, made);
  return made;
}

Node Generator::typed_subquery(Sort sort, const Visible& visible) {
  Node made = make(Kind::subquery, "",
                   subquery({.outer = &visible, .width = 1, .one_row = true, .sorts = {sort}}).tree);
  subqueries_.push_back({made, {.sort = sort}});
  return made;
}

}  // namespace emifuzz::mutators::sql
