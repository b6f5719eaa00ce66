#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "mutators/sql/meaning/analysis.h"

namespace emifuzz::mutators::sql {

/// The data must meet every obligation of a query if that is to have only one right result. Running `probe`
/// shows the rows that reach one place where the engine is free to choose.
struct Obligation {
  enum class Demand : std::uint8_t {
    /// Rows whose keys compare equal are identical, so it cannot matter which is taken.
    keys_decide,
    /// No two rows have keys that compare equal.
    keys_unique,
    /// The values add up without rounding, in any order.
    exact_sum,
    /// They do, and are so few that their mean is the same double in any precision of the division.
    exact_mean,
    /// The one row names some types, and none has more decimal places than the first.
    keeps_places,
    no_real_zero,
    no_rows,
    /// The engine answers the probe with an error.
    fails,
  };
  struct Key {
    std::size_t column;
    Collation collation;
  };

  Demand demand;
  /// The verdict gives this reason if the obligation is not met.
  std::string_view unmet;
  /// The probe is empty where no data can meet the obligation.
  std::string probe;
  std::vector<Key> keys;
  /// This names the function or the clause that has the obligation. It may be empty.
  std::string culprit;

  /// Without this, the number of the query's rows is decided even if the obligation is not met.
  bool decides_count = true;
  /// It is enough to meet any one of these instead.
  std::vector<Obligation> alternatives;

  [[nodiscard]] bool can_be_met() const { return !probe.empty() || !alternatives.empty(); }
};

/// Returns the obligations of a query and of the views that it reads. With `ordered`, the order of
/// its rows must be determined too. A hazard in its footprint is an obligation that cannot be met.
std::vector<Obligation> obligations_of(const Analysis& analysis, bool ordered);

}  // namespace emifuzz::mutators::sql
