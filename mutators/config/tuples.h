#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "mutators/config/model.h"
#include "mutators/random.h"

namespace emifuzz::mutators::config {

/// Every way to give values to `strength` parameters of a model, each either open or closed.
class Tuples {
 public:
  static constexpr std::size_t kMaxTuples = 1'000'000;

  /// All tuples start open. Throws `std::invalid_argument` if they are more than `kMaxTuples`.
  Tuples(const Model& model, std::size_t strength);

  [[nodiscard]] std::size_t size() const { return is_open_.size(); }
  /// Counts the sets of `strength` parameters.
  [[nodiscard]] std::size_t combinations() const { return starts_.size(); }

  /// Counts the open tuples in a row.
  [[nodiscard]] std::size_t gain(const Row& row) const;
  /// Counts, for each value of `parameter`, the open tuples with that parameter that the row would then have.
  [[nodiscard]] std::vector<std::size_t> gains(const Row& row, std::size_t parameter) const;
  /// Closes the tuples of a row, and returns how many of them were open.
  std::size_t close(const Row& row);

  /// Draws an open tuple, if there is one.
  std::optional<std::size_t> draw(Random& random) const;
  [[nodiscard]] Terms terms_of(std::size_t tuple) const;
  void close(std::size_t tuple) { is_open_[tuple] = 0; }

 private:
  /// One parameter of one combination.
  struct Digit {
    std::uint32_t parameter;
    std::uint32_t stride;
  };
  struct Use {
    std::uint32_t combination;
    std::uint32_t stride;
  };

  void add_combinations(std::vector<std::uint32_t>& chosen, std::uint32_t next);
  [[nodiscard]] std::size_t tuple_in(const Row& row, std::size_t combination) const;

  std::size_t strength_;
  /// Each parameter's number of values.
  std::vector<std::uint32_t> sizes_;
  /// Each combination has `strength_` digits in a row.
  std::vector<Digit> digits_;
  /// Each combination's first tuple.
  std::vector<std::size_t> starts_;
  /// The combinations that each parameter is part of.
  std::vector<std::vector<Use>> uses_;
  std::vector<std::uint8_t> is_open_;
};

}  // namespace emifuzz::mutators::config
