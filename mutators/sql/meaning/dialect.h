#pragma once

#include <bitset>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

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
  count,
};

/// What one engine accepts.
class Dialect {
 public:
  /// `accepts` says whether a script runs on an empty database.
  static Dialect probe(const std::function<bool(std::string_view script)>& accepts);

  [[nodiscard]] bool has(Feature feature) const { return features_[static_cast<std::size_t>(feature)]; }
  [[nodiscard]] const std::vector<Function>& functions(Role role) const {
    return functions_[static_cast<std::size_t>(role)];
  }
  /// The names of the features that it lacks.
  [[nodiscard]] std::vector<std::string_view> missing() const;

 private:
  std::bitset<static_cast<std::size_t>(Feature::count)> features_;
  std::vector<std::vector<Function>> functions_{static_cast<std::size_t>(Role::positional) + 1};
};

}  // namespace emifuzz::mutators::sql
