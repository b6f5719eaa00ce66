#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mutators/random.h"
#include "mutators/sql/generate/samples.h"
#include "mutators/sql/meaning/catalog.h"
#include "mutators/sql/syntax/tree.h"

namespace emifuzz::mutators::sql {

/// The few literals that the rows and the queries of one case share, so that comparisons often come true.
class ValuePool {
 public:
  /// Draws boundary values, and values that are equal under one affinity or collation but not another.
  static ValuePool draw(Random& random, bool integers_only);
  /// Draws a few values of each sort, for static types.
  static ValuePool draw_typed(Random& random);
  /// Collects the literals that the statements insert, or draws a pool if there are none.
  static ValuePool of(const std::vector<Node>& statements, const Language& language, Random& random);
  /// Picks some values of a user's tables. `samples` must outlive the pool.
  static ValuePool of(const Samples& samples, const Catalog& catalog, Random& random);

  /// Returns null unless the values come from a user's tables.
  [[nodiscard]] const Samples* samples() const { return samples_; }
  /// Mostly returns one of the values of `term`, if that is a column of a user's table.
  std::optional<Node> sample_of(const Node& term, Random& random) const;

  void add(std::string spelling) { spellings_.push_back(std::move(spelling)); }

  /// Mostly returns a value of the pool, and now and then NULL or a value from outside it.
  Node any(Random& random) const;
  Node any_integer(Random& random) const;
  /// Does the same as `any`, for static types.
  Node of_sort(Sort sort, Random& random) const;
  /// Returns a value that is not NULL and lies within the range of the column's type.
  Node to_store(const Column& column, Random& random) const;
  /// Returns a LIKE or GLOB pattern that nearly matches a value of the pool.
  Node pattern(Random& random, bool glob) const;

 private:
  std::string_view spelling_of(Sort sort, Random& random) const;

  std::vector<std::string> spellings_;
  bool integers_only_ = false;
  const Samples* samples_ = nullptr;
};

/// Returns a number at a limit of its type, or unusual text.
Node outlier(Random& random);

}  // namespace emifuzz::mutators::sql
