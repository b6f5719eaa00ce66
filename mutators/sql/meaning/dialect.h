#pragma once

#include <bitset>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "mutators/sql/languages/language.h"
#include "mutators/sql/meaning/forms.h"
#include "mutators/sql/meaning/functions.h"

namespace emifuzz::mutators::sql {

/// A part of the language that some releases or builds lack.
enum class Feature : std::uint8_t {
  truth_literals,
  upsert,
  windows,
  window_groups,
  aggregate_filter,
  nulls_order,
  generated_columns,
  update_from,
  materialized_ctes,
  returning,
  strict_tables,
  json_arrows,
  right_join,
  distinct_from,
  having_without_group,
  aggregate_order,
  json_each,
  rtree,
  fts4,
  fts5,
  stored_columns,
  partial_indexes,
  index_methods,
  quantifiers,
  lateral,
  /// With any condition, and not only with an equality.
  free_full_join,
  /// Subqueries in the ON of an outer join.
  free_outer_join,
  row_in_subquery,
  alter_not_null,

  count,
};

/// A setting that steers the planner away from its usual choice, and must change no result.
struct Switch {
  std::string name;
  std::string set;
  std::string reset;
};

/// What one engine accepts.
class Dialect {
 public:
  /// `accepts` says whether a script runs on an empty database.
  static Dialect probe(const std::function<bool(std::string_view script)>& accepts,
                       const Language& language = sqlite_language(), std::vector<Switch> switches = {});

  [[nodiscard]] const Language& language() const { return *language_; }
  [[nodiscard]] bool is_typed() const { return language_->is_typed; }
  /// In a typed language these take the place of `functions`.
  [[nodiscard]] const std::vector<Form>& forms() const { return forms_; }
  [[nodiscard]] const std::vector<Switch>& switches() const { return switches_; }

  [[nodiscard]] bool has(Feature feature) const { return features_[static_cast<std::size_t>(feature)]; }
  [[nodiscard]] const std::vector<Function>& functions(Role role) const {
    return functions_[static_cast<std::size_t>(role)];
  }
  /// The names of the features that it lacks.
  [[nodiscard]] std::vector<std::string_view> missing() const;

 private:
  const Language* language_ = &sqlite_language();
  std::vector<Form> forms_;
  std::vector<Switch> switches_;

  std::bitset<static_cast<std::size_t>(Feature::count)> features_;
  std::vector<std::vector<Function>> functions_{static_cast<std::size_t>(Role::positional) + 1};
};

}  // namespace emifuzz::mutators::sql
