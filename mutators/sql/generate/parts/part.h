#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "mutators/sql/generate/policy.h"
#include "mutators/sql/generate/values.h"
#include "mutators/sql/generate/visible.h"
#include "mutators/sql/syntax/build.h"

namespace emifuzz::mutators::sql {

class AggregateGenerator;
class ExpressionGenerator;
class Generator;
class JoinGenerator;
class PredicateGenerator;
class QueryGenerator;

/// What the parts of a `Generator` keep track of while they make one statement.
struct StatementState {
  struct Cte {
    std::string name;
    std::vector<Column> columns;
  };

  int subqueries_left = 0;
  int next_alias = 0;
  std::vector<Cte> ctes;
  /// The scalar subqueries and other expressions whose sort does not follow from their text.
  std::vector<Reference> known_sorts;
  /// Later statements will read this one, so each of its expressions must show its sort.
  bool is_definition = false;

  std::string new_alias() { return "a" + std::to_string(next_alias++); }
};

/// The base of each part of a `Generator`, which gives it the shared context. In all parts, `visible` is what
/// an expression may mention, and `depth` is how many levels of operators may still follow.
class Part {
 public:
  explicit Part(Generator& generator);

 protected:
  template <typename Self>
  struct WeightedRule {
    int weight;
    Node (Self::*rule)(const Visible&, int);
  };

  template <typename Self>
  Node apply_one_of(std::initializer_list<WeightedRule<Self>> rules, const Visible& visible, int depth) {
    int total = 0;
    for (const auto& each : rules) total += each.weight;
    int ticket = random_.between(0, total - 1);
    const auto* chosen = rules.begin();
    for (; ticket >= chosen->weight; ++chosen) ticket -= chosen->weight;
    return (static_cast<Self*>(this)->*chosen->rule)(visible, depth);
  }

  bool percent(int chance) { return random_.percent(chance); }
  std::string_view one_of(std::initializer_list<std::string_view> choices) { return random_.pick(choices); }
  [[nodiscard]] bool has_sorts() const { return language_.types.model == TypeModel::sorts; }
  /// Returns `weight` while the statement may hold another subquery, and 0 after that.
  [[nodiscard]] int if_subquery(int weight) const { return statement_.subqueries_left > 0 ? weight : 0; }

  [[nodiscard]] ExpressionGenerator& expressions() const;
  [[nodiscard]] AggregateGenerator& aggregates() const;
  [[nodiscard]] PredicateGenerator& predicates() const;
  [[nodiscard]] JoinGenerator& joins() const;
  [[nodiscard]] QueryGenerator& queries() const;

  Generator& generator_;
  Random& random_;
  const Dialect& dialect_;
  const Language& language_;
  const Generation& generation_;
  const Catalog& catalog_;
  const Policy& policy_;
  const ValuePool& values_;
  StatementState& statement_;
};

}  // namespace emifuzz::mutators::sql
