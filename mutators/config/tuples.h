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

  /// All are open. Throws `std::invalid_argument` if they are more than `kMaxTuples`.
  Tuples(const Model& model, std::size_t strength);

  [[nodiscard]] std::size_t size() const { return is_open_.size(); }
  /// Of the sets of `strength` parameters.
  [[nodiscard]] std::size_t combinations() const { return starts_.size(); }

  /// The number of open tuples in a row.
  [[nodiscard]] std::size_t gain(const Row& row) const;
  /// For each value of `parameter`: how many open tuples with that parameter the row would then have.
  [[nodiscard]] std::vector<std::size_t> gains(const Row& row, std::size_t parameter) const;
  /// Closes the tuples of a row, and returns how many of them were open.
  std::size_t close(const Row& row);

  /// An open tuple, if there is one.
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
  /// `strength_` for each combination.
  std::vector<Digit> digits_;
  /// Each combination's first tuple.
  std::vector<std::size_t> starts_;
  /// By parameter.
  std::vector<std::vector<Use>> uses_;
  std::vector<std::uint8_t> is_open_;
};

}  // namespace emifuzz::mutators::config
