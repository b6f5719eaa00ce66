#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "mutators/sql/generate/policy.h"
#include "mutators/sql/generate/values.h"
#include "mutators/sql/generate/visible.h"
#include "mutators/sql/syntax/build.h"

namespace emifuzz::mutators::sql {

/// Makes random, valid SQL over a catalog, which may grow between calls. `depth` is how many levels of
/// operators may still follow. In a typed language a `Sort` says what is wanted, and `Sort::any` leaves the
/// choice free; its trees still take the liberties that `standardise` removes.
class Generator {
 public:
  Generator(Random& random, const Dialect& dialect, const Catalog& catalog, Policy policy, ValuePool values);

  [[nodiscard]] Random& random() const { return random_; }
  [[nodiscard]] const Policy& policy() const { return policy_; }
  ValuePool& values() { return values_; }
  /// Starts a statement, or a part of one, that may hold this many subqueries.
  void begin(int subqueries, int first_alias = 0);

  // generate_expressions.cpp
  Node value(Sort sort = Sort::any);
  Node any_column(const Visible& visible);
  /// Mostly a column or an indexed expression.
  Node operand(const Visible& visible, int depth);
  /// Always an operator or a function.
  Node computed(const Visible& visible, int depth);

  // generate_typed.cpp
  /// As `operand`.
  Node operand_of(Sort sort, const Visible& visible, int depth);
  /// `Sort::any` in a language without types.
  [[nodiscard]] Sort sort_of(const Node& expression, const Visible& visible) const;

  // generate_predicates.cpp
  Node predicate(const Visible& visible, int depth);

  // generate_queries.cpp
  Node source_query();
  /// A query fit to be a view: its columns are named c0, c1, ...
  Node table_query();

  // generate_from.cpp
  std::string join_operator();

  // generate_schema.cpp
  Node create_table(std::string_view name);
  Node create_index(std::string_view name, const Table& indexed);
  Node create_view(std::string_view name);
  Node add_column(const Table& altered);

  // generate_changes.cpp
  /// How many rows to give a table.
  int row_count();
  Node insert_rows(const Table& target, int count);
  Node value_for(const Table& table, const Column& column);
  /// An UPDATE, a DELETE, an UPSERT or an INSERT of a query's rows.
  Node change(const Table& target, const Visible* trigger_row = nullptr);
  Node create_trigger(std::string_view name, const Table& watched);
  /// ANALYZE, and perhaps statements that make the planner believe in other sizes.
  std::vector<Node> statistics(bool falsify);

 private:
  using Rule = Node (Generator::*)(const Visible&, int);
  struct Option {
    int weight;
    Rule rule;
  };
  /// What the place of a query asks of it.
  struct Wanted {
    const Visible* outer = nullptr;
    /// 0 for any number.
    std::size_t width = 0;
    bool one_row = false;
    bool outermost = false;
    /// Its columns will be named by the query around it.
    bool named = false;
    /// In a typed language, the sorts of its columns; empty for any.
    std::vector<Sort> sorts;
  };
  struct Query {
    Node tree;
    std::vector<Column> columns;
  };
  struct From {
    Node tree;
    Visible visible;
    /// What `*` shows, in order, with repeats.
    std::vector<std::string> names;
  };
  struct Cte {
    std::string name;
    std::vector<Column> columns;
  };

  [[nodiscard]] bool is_typed() const { return dialect_.is_typed(); }
  bool percent(int chance) { return random_.percent(chance); }
  std::string_view one_of(std::initializer_list<std::string_view> choices) { return random_.pick(choices); }
  Node choose(std::initializer_list<Option> options, const Visible& visible, int depth);
  /// `weight` while the statement may hold another subquery, else 0.
  [[nodiscard]] int if_subquery(int weight) const { return subqueries_left_ > 0 ? weight : 0; }
  std::string_view any_collation() { return one_of({"NOCASE", "NOCASE", "RTRIM", "BINARY"}); }

  // generate_expressions.cpp
  Node comparand(const Visible& visible, int depth, Sort sort = Sort::any);
  Node maybe_collated(Node expression);
  Node arithmetic(const Visible& visible, int depth);
  Node signed_operand(const Visible& visible, int depth);
  Node cast(const Visible& visible, int depth);
  Node case_of(const Visible& visible, int depth);
  Node null_handler(const Visible& visible, int depth);
  Node scalar_call(const Visible& visible, int depth);
  Node library_call(const Visible& visible, int depth);
  Node call_of(const Function& function, const Visible& visible, int depth);
  Node any_call(Role role, const Visible& visible, int depth);
  Node argument(char sort, const Visible& visible, int depth);
  Node aggregate(const Visible& visible);
  Node window_call(const Visible& visible, int depth);
  Node frame(bool one_key);
  Node ordering(Node term);
  Node scalar_subquery(const Visible& visible, int depth);

  // generate_typed.cpp
  Sort any_sort();
  /// One that compares with `term`: mostly its own.
  Sort sort_beside(const Node& term, const Visible& visible);
  Node computed_of(Sort sort, const Visible& visible, int depth);
  Node filled(const Form& form, const Visible& visible, int depth);
  Node typed_subquery(Sort sort, const Visible& visible);
  [[nodiscard]] Type type_of(const Node& expression, const Visible& visible) const;
  /// What a subquery must be like to be compared with `left`, which may be a row.
  Wanted to_match(const Node& left, const Visible& visible);

  // generate_predicates.cpp
  std::string_view comparison_operator();
  Node comparison(const Visible& visible, int depth);
  Node constrain(Node term, const Visible& visible, int depth, bool equality);
  Node index_probe(const Visible& visible, int depth);
  Node null_test(const Visible& visible, int depth);
  Node truth_test(const Visible& visible, int depth);
  Node like(const Visible& visible, int depth);
  Node in_list(const Visible& visible, int depth);
  Node in_subquery(const Visible& visible, int depth);
  Node exists(const Visible& visible, int depth);
  Node row_comparison(const Visible& visible, int depth);
  std::vector<Node> row_terms(const Visible& visible);
  Node conjunction(const Visible& visible, int depth);
  Node disjunction(const Visible& visible, int depth);
  Node negated(const Visible& visible, int depth);
  Node hinted(const Visible& visible, int depth);
  Node comparand_for(const Node& term, const Visible& visible, int depth);
  Node key_link(const Visible& left, const Visible& right);
  Node link(const Visible& left, const Visible& right);

  // generate_queries.cpp
  Query select(const Wanted& wanted);
  Query subquery(const Wanted& wanted);
  Query arm(const Wanted& wanted, const std::vector<Column>* like, Visible* visible_out);
  Query constant_arm(const Wanted& wanted, const std::vector<Column>* like);
  Node aligned(const std::function<Node(Sort)>& draw, const Visible& visible, const Type* type);
  Node where_clause(const Visible& visible, const Wanted& wanted);
  void group(Node& core, const Visible& visible, bool one_row, std::vector<Node>& groups);
  Node over_groups(Rule rule, const std::vector<Node>& groups, const Visible& visible);
  void order(Query& query, const Visible& visible, const Wanted& wanted);
  Node cte(bool& recursive);

  // generate_from.cpp
  From from(const Visible* outer, int items, bool nested);
  From from_item(const Visible* outer, const Visible& left, bool nested);
  From table_item(const Table& chosen, const std::string& alias, bool nested);
  void join(From& left, From right, const Visible* outer);
  Node join_condition(const Node& join, const From& left, const From& right, const Visible& both);

  // generate_schema.cpp
  Node column_definition(std::size_t place, bool strict);
  Node key_terms(const Visible& visible, int expression_chance);
  Node virtual_table(std::string_view name);
  Node foreign_key(const Visible& own);

  std::string_view storage_of_generated_column();

  // generate_changes.cpp
  Node assignments(const Table& target, const Visible& visible);
  std::string verb(std::string_view action, const Table& table);

  Random& random_;
  const Dialect& dialect_;
  const Catalog& catalog_;
  Policy policy_;
  ValuePool values_;
  std::vector<Cte> ctes_;
  /// The scalar subqueries of this statement, if they have sorts.
  std::vector<Reference> subqueries_;
  int subqueries_left_ = 0;
  int next_alias_ = 0;
};

}  // namespace emifuzz::mutators::sql
