#include <algorithm>
#include <utility>

#include "mutators/sql/generate/generator.h"

namespace emifuzz::mutators::sql {
namespace {

/// Where types are static, every expression is made from one of the dialect's forms, to have a given sort.
class TypedExpressions final : public ExpressionGenerator {
 public:
  using ExpressionGenerator::ExpressionGenerator;

  Node value(Sort sort) override { return values_.of_sort(sort == Sort::any ? any_sort() : sort, random_); }

  Node truth_value() override { return value(Sort::boolean); }

  Node operand_of(Sort sort, const Visible& visible, int depth) override {
    if (sort == Sort::any) {
      const Sort of_column = sort_of(any_column(visible), visible);
      sort = percent(90) && of_column != Sort::other ? of_column : any_sort();
    }
    if (!visible.paths.empty() && percent(22)) {
      const Node& term = random_.pick(random_.pick(visible.paths).terms);
      if (sort_of(term, visible) == sort) return term;
    }
    if (depth > 0 && percent(if_subquery(policy_.scalar_subquery))) return scalar_subquery(sort, visible);
    if (depth > 0 && percent(policy_.computed)) return computed_of(sort, visible, depth);
    for (int tries = percent(5) ? 0 : 8; tries > 0; --tries) {
      if (Node chosen = any_column(visible); sort_of(chosen, visible) == sort) return chosen;
    }
    return depth > 0 && percent(40) ? computed_of(sort, visible, depth) : value(sort);
  }

  Node computed_of(Sort sort, const Visible& visible, int depth) override {
    if (sort == Sort::any) sort = any_sort();
    const auto has_column_for = [&](const Node& node) {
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
    for (int tries = 3; tries > 0 && !any_node(chosen->pattern, has_column_for); --tries)
      chosen = random_.pick(fitting);
    return filled(*chosen, visible, depth - 1);
  }

  Node any_call(Role role, const Visible& visible, int depth) override {
    std::vector<const Form*> fitting;
    for (const Form& form : dialect_.forms())
      if (form.role == role) fitting.push_back(&form);
    // A call that reads a column is preferred.
    for (int tries = 4;; --tries) {
      Node made = filled(*random_.pick(fitting), visible, depth);
      if (tries == 0 || contains(made, Kind::column) || !contains(made, Kind::literal)) return made;
    }
  }

  Node matching(const Type& type, const std::function<Node(Sort)>& draw, const Visible& visible) override {
    for (int tries = 9; tries > 0; --tries) {
      if (Node made = draw(type.sort); type.sort == Sort::any || sort_of(made, visible) == type.sort)
        return made;
    }
    return value(type.sort);
  }

  [[nodiscard]] Sort sort_of(const Node& expression, const Visible& visible) const override {
    // Over groups, a whole expression takes the place of a column.
    for (const Visible* level = &visible; level != nullptr; level = level->outer) {
      const auto found = std::ranges::find(level->columns, expression, &Reference::column);
      if (found != level->columns.end()) return found->type.sort;
    }
    const std::vector<Reference>& subqueries = statement_.scalar_subqueries;
    const auto found = std::ranges::find(subqueries, expression, &Reference::column);
    if (found != subqueries.end()) return found->type.sort;
    return combine_sorts(expression, language_.types,
                         [&](const Node& operand) { return sort_of(operand, visible); });
  }

  [[nodiscard]] Type type_of(const Node& expression, const Visible& visible) const override {
    return {.sort = sort_of(expression, visible)};
  }

 private:
  Sort any_sort() { return sort_named(random_.pick(policy_.column_types), language_.types); }

  Node filled(const Form& form, const Visible& visible, int depth) {
    bool is_first = true;
    const auto fill = [&](const auto& self, Node& node) -> void {
      if (!node.is(Kind::column)) {
        for (Node& kid : node.kids) self(self, kid);
      } else if (node.text == "c") {
        node = predicates().predicate(visible, depth);
      } else if (node.text == "k" || node.text == "p") {
        node = integer(random_.between(node.text == "k" ? -2 : 1, 3));
      } else {
        const Sort sort = sort_of_hole(node);
        node = std::exchange(is_first, false) ? operand_of(sort, visible, depth)
                                              : comparand(visible, depth, sort);
      }
    };
    Node made = form.pattern;
    fill(fill, made);
    return made;
  }

  Node scalar_subquery(Sort sort, const Visible& visible) {
    Node made =
        make(Kind::subquery, "",
             queries().subquery({.outer = &visible, .width = 1, .one_row = true, .sorts = {sort}}).tree);
    statement_.scalar_subqueries.push_back({made, {.sort = sort}});
    return made;
  }
};

}  // namespace

std::unique_ptr<ExpressionGenerator> typed_expressions(Generator& generator) {
  return std::make_unique<TypedExpressions>(generator);
}

}  // namespace emifuzz::mutators::sql
