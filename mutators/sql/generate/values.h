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
  /// Values that are equal under some affinity or collation and differ under another, and boundaries.
  static ValuePool draw(Random& random, bool integers_only);
  /// The same for a typed language: a few of each sort.
  static ValuePool draw_typed(Random& random);
  /// The literals that the statements insert, or a drawn pool if there are none.
  static ValuePool of(const std::vector<Node>& statements, Random& random);

  /// Some values of these tables. `samples` must outlive the pool.
  static ValuePool of(const Samples& samples, const Catalog& catalog, Random& random);

  /// Null unless the values are a user's.
  [[nodiscard]] const Samples* samples() const { return samples_; }
  /// Mostly a value that `term` has, if it is a column of a user's.
  std::optional<Node> sample_of(const Node& term, Random& random) const;

  void add(std::string spelling) { spellings_.push_back(std::move(spelling)); }
  [[nodiscard]] bool integers_only() const { return integers_only_; }

  /// Mostly from the pool; now and then NULL or a stranger.
  Node any(Random& random) const;
  Node any_integer(Random& random) const;
  /// As `any`, in a typed language.
  Node of_sort(Sort sort, Random& random) const;
  /// Never NULL, and within the range of the column's type.
  Node to_store(const Column& column, Random& random) const;
  /// A pattern that nearly matches a value of the pool.
  Node pattern(Random& random, bool glob) const;

 private:
  std::string_view spelling_of(Sort sort, Random& random) const;

  std::vector<std::string> spellings_;
  bool integers_only_ = false;
  const Samples* samples_ = nullptr;
};

/// A value far from the ordinary.
Node outlier(Random& random);

}  // namespace emifuzz::mutators::sql
