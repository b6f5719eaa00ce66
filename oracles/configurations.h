#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "mutators/config/covering.h"
#include "oracles/system.h"

namespace emifuzz::oracles {

/// A covering array over a target's settings, and a walk through it.
class Configurations {
 public:
  /// For each value of the model, whether the target at hand can take it.
  using Screen = std::function<std::vector<bool>(const std::vector<std::string>& values)>;

  /// What one check runs under: a pair of rows, or a row that has no partner.
  struct Stop {
    std::size_t row;
    std::optional<std::size_t> follow_up;
  };

  /// The key of the counter by which a report says that it ran under a row, less the row's number.
  static constexpr std::string_view kCounterPrefix = "configuration/";

  /// `target` is as models name it. Throws `targets::Unavailable`, with the line of a mistake in the model.
  Configurations(const DomainOptions& options, std::string_view target, const Screen& screen);

  /// Of a model that is at hand.
  Configurations(std::string name, mutators::config::Model model, unsigned strength);

  /// Of the model's file.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const mutators::config::Model& model() const { return model_; }
  [[nodiscard]] unsigned strength() const { return strength_; }
  [[nodiscard]] const mutators::config::CoveringArray& array() const { return array_; }
  /// The values that the target cannot take.
  [[nodiscard]] const std::vector<std::string>& left_out() const { return left_out_; }

  [[nodiscard]] const std::vector<Stop>& stops() const { return stops_; }
  /// The next stop for a `sample` check, and all for any other.
  [[nodiscard]] std::vector<Stop> stops_for(const CheckOptions& options) const;
  static void count(const Stop& stop, Report& report);

  /// The values of a row that are not empty, of the parameters for which `wanted` holds.
  [[nodiscard]] std::vector<std::string> values_of(
      std::size_t row, const std::function<bool(std::size_t parameter)>& wanted = nullptr) const;
  [[nodiscard]] std::size_t tuples_in(const std::set<std::size_t>& rows) const;
  /// For comparison: the array that it would be without pairing.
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
