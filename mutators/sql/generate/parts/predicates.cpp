#include <span>
#include <utility>

#include "mutators/sql/generate/generator.h"

namespace emifuzz::mutators::sql {

Node PredicateGenerator::predicate(const Visible& visible, int depth) {
  const int nested = depth > 0 ? 1 : 0;
  using Self = PredicateGenerator;
  return apply_one_of<Self>({{40, &Self::comparison},
                             {visible.paths.empty() ? 0 : 22, &Self::index_probe},
                             {11, &Self::null_test},
                             {policy_.integers_only ? 1 : 7, &Self::truth_test},
                             {policy_.like, &Self::like},
                             {policy_.in_list, &Self::in_list},
                             {policy_.form_tests, &Self::form_test},
                             {policy_.row_values / 2, &Self::row_comparison},
                             {nested * if_subquery(policy_.in_subquery * 2), &Self::in_subquery},
                             {nested * if_subquery(policy_.exists * 2), &Self::exists},
                             {nested * 18, &Self::conjunction},
                             {nested * policy_.disjunction, &Self::disjunction},
                             {nested * 5, &Self::negated},
                             {nested * policy_.likelihood * 2, &Self::hinted}},
                            visible, depth);
}

std::string_view PredicateGenerator::comparison_operator() {
  if (dialect_.has(OptionalSyntax::distinct_from) && percent(2))
    return one_of({"IS DISTINCT FROM", "IS NOT DISTINCT FROM"});
  return one_of({"=", "=", "=", "=", "=", "IS", "IS", "IS NOT", "<>", "<", "<=", "<=", ">", ">=", ">="});
}

Node PredicateGenerator::comparison(const Visible& visible, int depth) {
  return constrain(expressions().operand(visible, depth), visible, depth, false);
}

Node PredicateGenerator::comparand_for(const Node& term, const Visible& visible, int depth) {
  if (policy_.mixed_types > 0 && percent(policy_.mixed_types)) {
    const Sort sort = expressions().sort_of(term, visible);
    if (is_number(sort)) return string_literal(one_of({"0", "1", "2", "1.5", "-1", "1.0"}));
    if (sort == Sort::text) return integer(random_.between(0, 1));
  }
  std::optional<Node> sample = values_.sample_of(term, random_);
  return sample ? std::move(*sample)
                : expressions().comparand(visible, depth, expressions().comparable_sort(term, visible));
}

/// Returns a condition on `term` of a kind that an index can serve.
Node PredicateGenerator::constrain(Node term, const Visible& visible, int depth, bool equality) {
  if (equality && percent(12)) return is_null(std::move(term));
  if (equality && percent(15 + policy_.in_list)) {
    Node items = list_of(
        values_.sample_of(term, random_).value_or(expressions().value(expressions().sort_of(term, visible))));
    for (int more = random_.between(0, 2); more > 0; --more)
      items.kids.push_back(comparand_for(term, visible, 0));
    return make(Kind::in_list, "IN", std::move(term), std::move(items));
  }
  if (equality && depth > 0 && percent(if_subquery(policy_.in_subquery))) {
    Node rows = queries().subquery(shape_matching(term, visible)).tree;
    return make(Kind::in_query, "IN", std::move(term), std::move(rows));
  }
  Node other = comparand_for(term, visible, depth);
  if (other == term && percent(85)) other = expressions().value(expressions().sort_of(term, visible));
  if (!equality && percent(9)) {
    const std::string_view op = percent(20) ? "NOT BETWEEN" : "BETWEEN";
    Node upper = comparand_for(term, visible, depth);
    return make(Kind::between, op, std::move(term), std::move(other), std::move(upper));
  }
  const std::string_view op = equality ? one_of({"=", "=", "=", "IS"}) : comparison_operator();
  if (percent(20)) std::swap(term, other);
  return binary(std::move(term), op, std::move(other));
}

/// Returns equalities on the leading terms of an index, and any comparison on the next.
Node PredicateGenerator::index_probe(const Visible& visible, int depth) {
  const AccessPath& path = random_.pick(visible.paths);
  // GIN and GiST serve operators that are no comparisons.
  if (has_sorts() && is_rare(expressions().sort_of(path.terms.front(), visible)) && percent(50))
    return form_test(visible, depth);
  Node all;
  const auto add = [&](Node part) {
    all = all.present() ? binary(std::move(all), "AND", std::move(part)) : std::move(part);
  };
  if (path.condition.present() && percent(75)) {
    add(path.condition.is(Kind::binary, "OR") && percent(50) ? random_.pick(path.condition.kids)
                                                             : path.condition);
    if (percent(50)) return all;
  }
  // Leaving out the first term invites a skip-scan.
  const std::size_t first = path.terms.size() > 1 && percent(20) ? 1 : 0;
  const std::size_t last = first + random_.below(path.terms.size() - first);
  for (std::size_t place = first; place <= last; ++place) {
    add(constrain(path.terms[place], visible, depth, place < last || percent(35)));
  }
  if (percent(12)) add(constrain(path.terms[last], visible, 0, false));
  return all;
}

Node PredicateGenerator::null_test(const Visible& visible, int depth) {
  Node tested =
      depth > 0 && percent(15) ? predicate(visible, depth - 1) : expressions().operand(visible, depth);
  if (percent(20)) return make(Kind::postfix, one_of({"ISNULL", "NOTNULL", "NOT NULL"}), std::move(tested));
  return binary(std::move(tested), one_of({"IS", "IS NOT"}), null_literal());
}

Node PredicateGenerator::truth_test(const Visible& visible, int depth) {
  if (percent(25)) return expressions().truth_value();
  Node tested = depth > 0 && percent(40) ? predicate(visible, depth - 1)
                                         : expressions().operand_of(Sort::boolean, visible, depth);
  if (!dialect_.has(OptionalSyntax::truth_literals) || percent(55)) return tested;
  const std::string_view op = one_of({"IS", "IS NOT"});
  return binary(std::move(tested), op, literal(one_of({"TRUE", "FALSE"})));
}

Node PredicateGenerator::form_test(const Visible& visible, int depth) {
  return expressions().test_of(visible, depth);
}

Node PredicateGenerator::like(const Visible& visible, int depth) {
  const std::string_view op = random_.pick(generation_.like_operators);
  const bool glob = op.ends_with("GLOB");
  Node node = make(Kind::like, op, expressions().operand_of(Sort::text, visible, depth));
  node[1] =
      percent(85) ? values_.pattern(random_, glob) : expressions().comparand(visible, depth, Sort::text);
  if (!glob && !generation_.like_escapes.empty() && percent(10))
    node[2] = string_literal(random_.pick(generation_.like_escapes));
  return node;
}

Node PredicateGenerator::in_list(const Visible& visible, int depth) {
  Node tested = expressions().operand(visible, depth);
  const Sort sort = expressions().sort_of(tested, visible);
  Node items = list_of();
  for (int count = random_.one_of({language_.has(Capability::empty_in_lists) ? 0 : 7, 1, 1, 2, 2, 3, 3, 4});
       count > 0; --count) {
    items.kids.push_back(percent(60) ? expressions().value(sort)
                                     : expressions().comparand(visible, depth, sort));
  }
  const std::string_view op = percent(30) ? "NOT IN" : "IN";
  return make(Kind::in_list, op, std::move(tested), std::move(items));
}

/// Returns two or three terms, which are often those of an index.
std::vector<Node> PredicateGenerator::row_terms(const Visible& visible) {
  std::vector<Node> terms;
  if (!visible.paths.empty() && percent(60)) terms = random_.pick(visible.paths).terms;
  const std::size_t width = percent(25) ? 3 : 2;
  while (terms.size() < width) terms.push_back(expressions().operand(visible, 0));
  terms.resize(width);
  if (percent(35)) random_.shuffle(terms);
  return terms;
}

/// Returns the shape of a subquery that can be compared with `left`, which may be a row.
QueryShape PredicateGenerator::shape_matching(const Node& left, const Visible& visible) {
  const std::span terms = left.is(Kind::row) ? std::span(left.kids) : std::span(&left, 1);
  QueryShape wanted{
      .outer = &visible, .width = terms.size(), .may_limit = generation_.limits_quantified_subqueries};
  for (const Node& term : terms) wanted.sorts.push_back(expressions().comparable_sort(term, visible));
  return wanted;
}

Node PredicateGenerator::in_subquery(const Visible& visible, int depth) {
  Node left = dialect_.has(OptionalSyntax::row_in_subquery) && percent(policy_.row_values * 2)
                  ? make_from(Kind::row, "", row_terms(visible))
                  : expressions().operand(visible, depth - 1);
  std::string op = percent(30) ? "NOT IN" : "IN";
  if (dialect_.has(OptionalSyntax::quantifiers) &&
      (!left.is(Kind::row) || generation_.orders_rows_everywhere) && percent(40))
    op = std::string(one_of({"=", "<>", "<", "<=", ">", ">="})).append(one_of({" ANY", " ALL"}));
  QueryShape wanted = shape_matching(left, visible);
  if (!percent(35)) wanted.outer = nullptr;
  return make(Kind::in_query, op, std::move(left), queries().subquery(wanted).tree);
}

Node PredicateGenerator::exists(const Visible& visible, int /*depth*/) {
  Node node = make(Kind::exists, "", queries().subquery({.outer = &visible, .width = 1}).tree);
  return percent(25) ? negation(std::move(node)) : node;
}

Node PredicateGenerator::row_comparison(const Visible& visible, int depth) {
  Node left = make_from(Kind::row, "", row_terms(visible));
  const std::size_t width = left.kids.size();
  const auto other_row = [&] {
    Node row = make(Kind::row);
    while (row.kids.size() < width)
      row.kids.push_back(
          expressions().comparand(visible, 0, expressions().sort_of(left[row.kids.size()], visible)));
    return row;
  };
  if (depth > 0 && percent(if_subquery(25))) {
    const Generation::Choices& allowed = generation_.row_subquery_operators;
    const std::string_view op = allowed.empty() ? comparison_operator() : random_.pick(allowed);
    QueryShape wanted = shape_matching(left, visible);
    wanted.one_row = wanted.may_limit = true;
    return binary(std::move(left), op, make(Kind::subquery, "", queries().subquery(wanted).tree));
  }
  Node right = other_row();
  if (generation_.orders_rows_everywhere && percent(10))
    return make(Kind::between, "BETWEEN", std::move(left), std::move(right), other_row());
  if (percent(20)) std::swap(left, right);
  return binary(std::move(left), comparison_operator(), std::move(right));
}

Node PredicateGenerator::conjunction(const Visible& visible, int depth) {
  Node left = predicate(visible, depth - static_cast<int>(percent(70)));
  // A second condition on the same term is what transitivity and constant propagation act on.
  const bool chains = left.is(Kind::binary) && left.text != "AND" && left.text != "OR" &&
                      !left[0].is(Kind::row) && !left[1].is(Kind::row) && percent(40);
  Node right = chains ? constrain(random_.pick(left.kids), visible, depth - 1, percent(40))
                      : predicate(visible, depth - 1);
  return binary(std::move(left), "AND", std::move(right));
}

Node PredicateGenerator::disjunction(const Visible& visible, int depth) {
  if (percent(40)) {
    // Alternatives on one term become IN, or a range.
    const Node term = expressions().operand(visible, 0);
    const bool equalities = percent(60);
    Node left = constrain(term, visible, 0, equalities);
    return binary(std::move(left), "OR", constrain(term, visible, 0, equalities));
  }
  Node left = predicate(visible, depth - static_cast<int>(percent(70)));
  return binary(std::move(left), "OR", predicate(visible, depth - 1));
}

Node PredicateGenerator::negated(const Visible& visible, int depth) {
  return negation(predicate(visible, depth - 1));
}

Node PredicateGenerator::hinted(const Visible& visible, int depth) {
  Node inner = predicate(visible, depth - 1);
  if (percent(70)) return call(one_of({"likely", "unlikely"}), std::move(inner));
  return call("likelihood", std::move(inner), literal(one_of({"0.0", "0.01", "0.5", "1.0"})));
}

Node PredicateGenerator::key_equality(const Visible& left, const Visible& right) {
  if (values_.samples() == nullptr || percent(8)) return {};
  std::vector<Node> by_key;
  std::vector<Node> by_name;
  for (const Reference& first : left.columns) {
    for (const Reference& second : right.columns) {
      const bool is_key =
          values_.samples()->links.contains({lower(first.column.text), lower(second.column.text)});
      if (is_key || same_name(first.column.text, second.column.text))
        (is_key ? by_key : by_name).push_back(binary(first.column, "=", second.column));
    }
  }
  if (by_key.empty()) by_key = std::move(by_name);
  return by_key.empty() ? Node() : random_.pick(by_key);
}

Node PredicateGenerator::join_comparison(const Visible& left, const Visible& right) {
  if (Node key = key_equality(left, right); key.present()) return key;
  const int budget = std::exchange(statement_.subqueries_left, 0);
  const Visible near{left.columns, left.paths};
  const Visible far{right.columns, right.paths};
  Node first;
  Node second;
  // The other table may lack a column of the first term's sort.
  for (int tries = has_sorts() ? 4 : 1; tries > 0 && !contains(second, Kind::column); --tries) {
    first = expressions().operand(near, 1);
    second = expressions().operand_of(expressions().comparable_sort(first, near), far, 1);
  }
  statement_.subqueries_left = budget;
  if (percent(50)) std::swap(first, second);
  return binary(std::move(first), percent(55) ? "=" : comparison_operator(), std::move(second));
}

}  // namespace emifuzz::mutators::sql
