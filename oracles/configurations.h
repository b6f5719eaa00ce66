#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "mutators/config/covering.h"
#include "oracles/system.h"

namespace emifuzz::oracles {

/// Returns the name and the model of the first file that is for `target`. Throws `targets::Unavailable`.
std::pair<std::string, mutators::config::Model> model_for(std::string_view target,
                                                          const std::vector<Case>& files);

/// Holds a covering array over a target's settings, whose rows the checks take in turn.
class Configurations {
 public:
  /// Says for each value of the model whether the open target can take it.
  using Screen = std::function<std::vector<bool>(const std::vector<std::string>& values)>;

  /// One check runs under a pair of rows, or under a row that has no partner.
  struct Stop {
    std::size_t row;
    std::optional<std::size_t> follow_up;
  };

  /// A report counts the rows that it ran under by this prefix and the row's number.
  static constexpr std::string_view kCounterPrefix = "configuration/";

  /// `target` is as models name it. Throws `targets::Unavailable`, with the line of a mistake in the model.
  Configurations(const DomainOptions& options, std::string_view target, const Screen& screen);

  Configurations(std::string name, mutators::config::Model model, unsigned strength);

  /// Returns the name of the model's file.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const mutators::config::Model& model() const { return model_; }
  [[nodiscard]] unsigned strength() const { return strength_; }
  [[nodiscard]] const mutators::config::CoveringArray& array() const { return array_; }
  /// Returns the values that the target cannot take.
  [[nodiscard]] const std::vector<std::string>& left_out() const { return left_out_; }

  [[nodiscard]] const std::vector<Stop>& stops() const { return stops_; }
  /// Returns the next stop for a `sample` check, and all of them for any other.
  [[nodiscard]] std::vector<Stop> stops_for(const CheckOptions& options) const;
  static void count(const Stop& stop, Report& report);

  /// Returns a row's values that are not empty, for the parameters for which `wanted` holds.
  [[nodiscard]] std::vector<std::string> values_of(
      std::size_t row, const std::function<bool(std::size_t parameter)>& wanted = nullptr) const;
  [[nodiscard]] std::size_t tuples_in(const std::set<std::size_t>& rows) const;
  /// Returns the array that the model would have without pairing, for comparison.
  [[nodiscard]] mutators::config::CoveringArray without_pairing() const;

 private:
  void leave_out_unusable(const Screen& screen);
  void arrange();

  std::string name_;
  mutators::config::Model model_;
  unsigned strength_;
  std::vector<std::string> left_out_;
  mutators::config::CoveringArray array_;
  std::vector<Stop> stops_;
};

}  // namespace emifuzz::oracles
