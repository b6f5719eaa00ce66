#include <algorithm>
#include <utility>

#include "mutators/sql/generate/generator.h"
#include "mutators/sql/syntax/build.h"

namespace emifuzz::mutators::sql {
namespace {

/// Where types are static, every expression is made from one of the dialect's forms, to have a given sort.
class TypedExpressions final : public ExpressionGenerator {
 public:
  using ExpressionGenerator::ExpressionGenerator;

  Node value(Sort sort) override {
    if (sort == Sort::any) sort = any_sort();
    if (const RareType* rare = language_.types.rare(sort))
      return constant_of(*rare, percent(5) ? "NULL" : random_.pick(rare->values));
    for (int tries = !generation_.extremes.empty() && percent(policy_.extremes) ? 4 : 0; tries > 0; --tries)
      if (const auto& [its_sort, spelling] = random_.pick(generation_.extremes); its_sort == sort)
        return constant_of(sort, spelling);
    Node made = values_.of_sort(sort, random_);
    if (sort == Sort::date && language_.syntax.has_date_literals && is_string_literal(made[0]) && percent(70))
      made.label = kUnwritten;
    return made;
  }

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
    const std::vector<const Form*> fitting =
        scalar_forms([&](const Form& form) { return form.result == sort; });
    if (fitting.empty()) return value(sort);
    const auto has_column_for = [&](const Node& node) {
      return node.is(Kind::column) && std::ranges::any_of(visible.columns, [&](const Reference& reference) {
               return reference.type.sort == sort_of_hole(node);
             });
    };
    // A form over sorts that no column has gives a constant.
    const Form* chosen = random_.pick(fitting);
    for (int tries = 3; tries > 0 && !any_node(chosen->pattern, has_column_for); --tries)
      chosen = random_.pick(fitting);
    return filled(*chosen, visible, depth - 1);
  }

  Node test_of(const Visible& visible, int depth) override {
    const Sort sort = sort_of(any_column(visible), visible);
    const auto takes_it = [&](const Node& node) {
      return node.is(Kind::column) && sort_of_hole(node) == sort;
    };
    const std::vector<const Form*> fitting = scalar_forms(
        [&](const Form& form) { return form.result == Sort::boolean && any_node(form.pattern, takes_it); });
    return fitting.empty() ? computed_of(Sort::boolean, visible, depth)
                           : filled(*random_.pick(fitting), visible, depth - 1);
  }

  Node any_call(Role role, const Visible& visible, int depth) override {
    const std::vector<const Form*> fitting =
        usable(dialect_.forms(), [&](const Form& form) { return form.role == role; });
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
    const std::vector<Reference>& known = statement_.known_sorts;
    if (const auto found = std::ranges::find(known, expression, &Reference::column); found != known.end())
      return found->type.sort;
    for (const RareType& rare : language_.types.rare_types)
      if (rare.collation.empty() ? expression.is(Kind::cast, rare.name)
                                 : expression.is(Kind::collate, rare.collation))
        return rare.sort;
    // An aggregate has had clauses added since it was filled in.
    if (expression.is(Kind::call) && role_of(expression) >= Role::counting)
      for (const Reference& each : known)
        if (each.column.is(Kind::call, expression.text) &&
            each.column[slot::kArguments] == expression[slot::kArguments])
          return each.type.sort;
    return combine_sorts(expression, language_.types,
                         [&](const Node& operand) { return sort_of(operand, visible); });
  }

  [[nodiscard]] Type type_of(const Node& expression, const Visible& visible) const override {
    return {.sort = sort_of(expression, visible)};
  }

 private:
  Sort any_sort() { return sort_named(random_.pick(policy_.column_types), language_.types); }

  /// A rare sort is used only where some table has it, so that its definition is there, and other cases stay
  /// open to every relation.
  [[nodiscard]] std::vector<const Form*> usable(const std::vector<Form>& forms,
                                                const std::function<bool(const Form&)>& fits) const {
    std::vector<Sort> present;
    for (const Table& table : catalog_.tables())
      for (const Column& column : table.columns)
        if (is_rare(column.rare_sort)) present.push_back(column.rare_sort);
    const auto is_present = [&](Sort sort) { return std::ranges::count(present, sort) > 0; };
    std::vector<const Form*> fitting;
    for (const Form& form : forms)
      if (fits(form) && !(form.is_unmodelled && statement_.is_definition) &&
          std::ranges::all_of(form.rare_sorts, is_present))
        fitting.push_back(&form);
    return fitting;
  }

  std::vector<const Form*> scalar_forms(const std::function<bool(const Form&)>& fits) {
    const auto is_fitting = [&](const Form& form) { return form.role < Role::counting && fits(form); };
    std::vector<const Form*> fitting;
    if (percent(policy_.listed_functions)) fitting = usable(dialect_.listed_forms(), is_fitting);
    return fitting.empty() ? usable(dialect_.forms(), is_fitting) : fitting;
  }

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
    if (form.is_unmodelled || !form.rare_sorts.empty())
      statement_.known_sorts.push_back({made, {.sort = form.result}});
    return made;
  }

  Node scalar_subquery(Sort sort, const Visible& visible) {
    Node made =
        make(Kind::subquery, "",
             queries().subquery({.outer = &visible, .width = 1, .one_row = true, .sorts = {sort}}).tree);
    statement_.known_sorts.push_back({made, {.sort = sort}});
    return made;
  }
};

}  // namespace

std::unique_ptr<ExpressionGenerator> typed_expressions(Generator& generator) {
  return std::make_unique<TypedExpressions>(generator);
}

}  // namespace emifuzz::mutators::sql
