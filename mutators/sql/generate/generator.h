#pragma once

#include <memory>

#include "mutators/sql/generate/parts/aggregates.h"
#include "mutators/sql/generate/parts/changes.h"
#include "mutators/sql/generate/parts/expressions.h"
#include "mutators/sql/generate/parts/joins.h"
#include "mutators/sql/generate/parts/predicates.h"
#include "mutators/sql/generate/parts/queries.h"
#include "mutators/sql/generate/parts/schemas.h"

namespace emifuzz::mutators::sql {

/// Makes random, valid SQL over a catalog, which may grow between calls. It holds the context that its parts
/// share, and each part makes one kind of construct. The trees still take the liberties that `adapt` removes.
class Generator {
 public:
  Generator(Random& random, const Dialect& dialect, const Catalog& catalog, Policy policy, ValuePool values);

  [[nodiscard]] Random& random() const { return random_; }
  [[nodiscard]] const Policy& policy() const { return policy_; }
  ValuePool& values() { return values_; }
  /// Starts a statement, or a part of one, that may hold this many subqueries.
  void begin(int subqueries, int first_alias = 0) { statement_ = {subqueries, first_alias}; }
  void begin_definition(int subqueries) {
    statement_ = {.subqueries_left = subqueries, .is_definition = true};
  }

  ExpressionGenerator& expressions() { return *expressions_; }
  PredicateGenerator& predicates() { return predicates_; }
  JoinGenerator& joins() { return joins_; }
  QueryGenerator& queries() { return queries_; }
  SchemaGenerator& schemas() { return schemas_; }
  ChangeGenerator& changes() { return changes_; }

 private:
  friend class Part;

  Random& random_;
  const Dialect& dialect_;
  const Catalog& catalog_;
  Policy policy_;
  ValuePool values_;
  StatementState statement_;

  std::unique_ptr<ExpressionGenerator> expressions_;
  AggregateGenerator aggregates_{*this};
  PredicateGenerator predicates_{*this};
  JoinGenerator joins_{*this};
  QueryGenerator queries_{*this};
  SchemaGenerator schemas_{*this};
  ChangeGenerator changes_{*this};
};

}  // namespace emifuzz::mutators::sql
