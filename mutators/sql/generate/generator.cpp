#include "mutators/sql/generate/generator.h"

namespace emifuzz::mutators::sql {

Generator::Generator(Random& random, const Dialect& dialect, const Catalog& catalog, Policy policy,
                     ValuePool values)
    : random_(random),
      dialect_(dialect),
      catalog_(catalog),
      policy_(std::move(policy)),
      values_(std::move(values)),
      expressions_(dialect.language().types.model == TypeModel::sorts ? typed_expressions(*this)
                                                                      : dynamic_expressions(*this)) {}

Part::Part(Generator& generator)
    : generator_(generator),
      random_(generator.random_),
      dialect_(generator.dialect_),
      language_(dialect_.language()),
      generation_(language_.generation),
      catalog_(generator.catalog_),
      policy_(generator.policy_),
      values_(generator.values_),
      statement_(generator.statement_) {}

ExpressionGenerator& Part::expressions() const { return *generator_.expressions_; }
AggregateGenerator& Part::aggregates() const { return generator_.aggregates_; }
PredicateGenerator& Part::predicates() const { return generator_.predicates_; }
JoinGenerator& Part::joins() const { return generator_.joins_; }
QueryGenerator& Part::queries() const { return generator_.queries_; }

}  // namespace emifuzz::mutators::sql
