#pragma once

#include <cstddef>
#include <vector>

#include "mutators/config/model.h"

namespace emifuzz::mutators::config {

/// Rows that the model allows, which between them hold every tuple of `strength` values that such a row can.
struct CoveringArray {
  struct Pair {
    std::size_t source;
    std::size_t follow_up;
  };

  std::vector<Row> rows;
  std::size_t tuples = 0;
  /// Every row that a relation of the model can pair with another is in one of these pairs.
  std::vector<Pair> pairs;

  [[nodiscard]] bool is_paired(std::size_t row) const;
  [[nodiscard]] std::size_t paired_rows() const;
};

// These are deterministic. They throw `std::invalid_argument` if the model allows no row or is too large.

/// Returns as few rows as a greedy search reaches.
CoveringArray plain_array(const Model& model, std::size_t strength);

/// Takes a follow-up of an earlier row wherever that covers nearly as much as the best row would, since such
/// a row has its oracle for free (the COMER method). It has at most 15% more rows than the plain array.
CoveringArray paired_array(const Model& model, std::size_t strength);

}  // namespace emifuzz::mutators::config
