#include "mutators/config/covering.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <utility>

#include "mutators/config/tuples.h"
#include "mutators/random.h"

namespace emifuzz::mutators::config {
namespace {

constexpr std::size_t kMostExtraRowsPercent = 15;
constexpr std::size_t kMostRows = 20'000;
/// This limits the search for one row that obeys the constraints.
constexpr std::size_t kMostSteps = 1'000'000;
/// The search tries fewer candidates for a row as each comes to cost more.
constexpr std::size_t kCombinationsPerRow = 12'000;
constexpr std::size_t kMostCandidates = 24;

/// Finds a row that meets some terms and the constraints, by backtracking.
class Solver {
 public:
  Solver(const Model& model, Random& random)
      : model_(model), random_(random), decided_at_(model.parameters.size()) {
    // The constrained parameters come first, so that no backtracking goes through the free ones.
    const auto place = [&](std::size_t parameter) {
      if (std::ranges::count(order_, parameter) == 0) order_.push_back(parameter);
      return static_cast<std::size_t>(std::ranges::find(order_, parameter) - order_.begin());
    };
    for (const Terms& terms : model.forbidden) {
      std::size_t last = 0;
      for (const Term& term : terms) last = std::max(last, place(term.parameter));
      decided_at_[last].push_back(&terms);
    }
    for (std::size_t parameter = 0; parameter < model.parameters.size(); ++parameter) place(parameter);
  }

  std::optional<Row> solve(const Terms& terms) {
    admitted_.assign(order_.size(), ~std::uint64_t{0});
    for (const Term& term : terms) admitted_[term.parameter] &= term.values;
    const auto is_implied = [&](const Term& term) {
      return (admitted_[term.parameter] & ~term.values) << (64 - size_of(term.parameter)) == 0;
    };
    for (const Terms& forbidden : model_.forbidden)
      if (std::ranges::all_of(forbidden, is_implied)) return std::nullopt;
    Row row(order_.size());
    steps_ = 0;
    return fill(row, 0) ? std::optional(row) : std::nullopt;
  }

 private:
  [[nodiscard]] std::size_t size_of(std::size_t parameter) const {
    return model_.parameters[parameter].values.size();
  }

  bool fill(Row& row, std::size_t place) {
    if (place == order_.size()) return true;
    if (++steps_ > kMostSteps) throw std::invalid_argument("its constraints are too tangled to solve");
    const std::size_t parameter = order_[place];
    const std::size_t first = random_.below(size_of(parameter));
    for (std::size_t tried = 0; tried < size_of(parameter); ++tried) {
      row[parameter] = static_cast<std::uint8_t>((first + tried) % size_of(parameter));
      if ((admitted_[parameter] >> row[parameter] & 1) != 0 &&
          std::ranges::none_of(decided_at_[place], [&](const Terms* terms) { return meets(row, *terms); }) &&
          fill(row, place + 1))
        return true;
    }
    return false;
  }

  const Model& model_;
  Random& random_;
  std::vector<std::size_t> order_;
  /// For each place in `order_`, the constraints whose last parameter stands there.
  std::vector<std::vector<const Terms*>> decided_at_;
  std::vector<std::uint64_t> admitted_;
  std::size_t steps_ = 0;
};

std::vector<CoveringArray::Pair> pairs_among(const Model& model, const std::vector<Row>& rows) {
  std::vector<CoveringArray::Pair> pairs;
  std::vector<bool> is_paired(rows.size());
  // Rows that have no partner yet are paired first, so that few have to run twice.
  for (const int most_paired : {0, 1}) {
    for (std::size_t first = 0; first < rows.size(); ++first) {
      for (std::size_t second = 0; second < rows.size(); ++second) {
        const auto relates = [&](const Relation& relation) {
          return relation.pairs(rows[first], rows[second]);
        };
        if (is_paired[first] + is_paired[second] > most_paired ||
            std::ranges::none_of(model.relations, relates))
          continue;
        pairs.push_back({first, second});
        is_paired[first] = is_paired[second] = true;
      }
    }
  }
  return pairs;
}

/// Adds one row at a time: the best of a few candidates, each improved one parameter at a time.
class Builder {
 public:
  Builder(const Model& model, std::size_t strength, std::uint64_t seed)
      : model_(model),
        open_(model, strength),
        random_(seed),
        solver_(model, random_),
        candidates_(std::clamp<std::size_t>(kCombinationsPerRow / open_.combinations(), 1, kMostCandidates)) {
  }

  /// A follow-up is taken if it has at least `share` of the best row's new tuples. Returns nothing if the
  /// array would need more than `most_rows`.
  std::optional<CoveringArray> build(std::optional<double> share, std::size_t most_rows) && {
    CoveringArray array;
    while (std::optional<Candidate> best = best_row()) {
      if (array.rows.size() == most_rows) return std::nullopt;
      const Candidate follow_up = share ? best_follow_up(array.rows) : Candidate();
      if (follow_up.gain > 0 &&
          static_cast<double>(follow_up.gain) >= *share * static_cast<double>(best->gain)) {
        best = follow_up;
        std::erase(single_, follow_up.source);
      } else {
        single_.push_back(array.rows.size());
      }
      array.tuples += open_.close(best->row);
      array.rows.push_back(std::move(best->row));
    }
    if (array.rows.empty()) throw std::invalid_argument("its constraints allow no row");
    array.pairs = pairs_among(model_, array.rows);
    return array;
  }

 private:
  struct Candidate {
    Row row;
    std::size_t gain = 0;
    /// The row of which it is a follow-up, if it is one.
    std::size_t source = 0;
  };

  /// Changes the `free` parameters for as long as that gains tuples and keeps to `terms`.
  Candidate climb(Row row, std::vector<std::size_t> free, const Terms& terms) {
    random_.shuffle(free);
    for (bool improved = true; std::exchange(improved, false);) {
      for (const std::size_t parameter : free) {
        const std::vector<std::size_t> gains = open_.gains(row, parameter);
        for (std::size_t value = 0; value < gains.size(); ++value) {
          if (gains[value] <= gains[row[parameter]]) continue;
          const std::uint8_t before = std::exchange(row[parameter], static_cast<std::uint8_t>(value));
          if (model_.allows(row) && meets(row, terms)) {
            improved = true;
          } else {
            row[parameter] = before;
          }
        }
      }
    }
    const std::size_t gain = open_.gain(row);
    return {std::move(row), gain};
  }

  /// Returns nothing once every tuple is covered, or known to break a constraint.
  std::optional<Candidate> best_row() {
    std::vector<std::size_t> all(model_.parameters.size());
    std::iota(all.begin(), all.end(), 0);
    std::optional<Candidate> best;
    for (std::size_t tried = 0; tried < candidates_;) {
      const std::optional<std::size_t> tuple = open_.draw(random_);
      if (!tuple) break;
      std::optional<Row> row = solver_.solve(open_.terms_of(*tuple));
      if (!row) {
        open_.close(*tuple);
        continue;
      }
      ++tried;
      if (Candidate candidate = climb(std::move(*row), all, {}); !best || candidate.gain > best->gain)
        best = std::move(candidate);
    }
    return best;
  }

  Candidate best_follow_up(const std::vector<Row>& rows) {
    Candidate best;
    for (std::size_t tried = 0; tried < 2 * candidates_ && !single_.empty(); ++tried) {
      const std::size_t source = random_.pick(single_);
      const Relation& relation = random_.pick(model_.relations);
      if (!meets(rows[source], relation.source)) continue;
      Terms terms = relation.follow_up;
      for (std::size_t parameter = 0; parameter < rows[source].size(); ++parameter)
        if (!relation.may_change(parameter))
          terms.push_back({parameter, std::uint64_t{1} << rows[source][parameter]});
      std::optional<Row> row = solver_.solve(terms);
      if (!row) continue;
      Candidate candidate = climb(std::move(*row), relation.changes, relation.follow_up);
      candidate.source = source;
      if (candidate.gain > best.gain) best = std::move(candidate);
    }
    return best;
  }

  const Model& model_;
  Tuples open_;
  Random random_;
  Solver solver_;
  std::size_t candidates_;
  /// The rows that have no follow-up yet.
  std::vector<std::size_t> single_;
};

}  // namespace

bool CoveringArray::is_paired(std::size_t row) const {
  return std::ranges::any_of(pairs,
                             [&](const Pair& pair) { return pair.source == row || pair.follow_up == row; });
}

std::size_t CoveringArray::paired_rows() const {
  std::size_t count = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) count += is_paired(row) ? 1 : 0;
  return count;
}

CoveringArray plain_array(const Model& model, std::size_t strength) {
  std::optional<CoveringArray> array = Builder(model, strength, 0).build(std::nullopt, kMostRows);
  if (!array) throw std::invalid_argument("it takes more than " + std::to_string(kMostRows) + " rows");
  return std::move(*array);
}

CoveringArray paired_array(const Model& model, std::size_t strength) {
  CoveringArray best = plain_array(model, strength);
  if (model.relations.empty()) return best;
  const std::size_t most_rows = best.rows.size() * (100 + kMostExtraRowsPercent) / 100;
  // The lower the share, the more pairs and the more rows. Halving finds about the lowest that fits.
  double low = 0;
  double high = 1;
  for (std::uint64_t round = 1; round <= 5 && best.paired_rows() + 1 < best.rows.size(); ++round) {
    const double share = (low + high) / 2;
    std::optional<CoveringArray> array = Builder(model, strength, round).build(share, most_rows);
    (array ? high : low) = share;
    if (array && array->paired_rows() > best.paired_rows()) best = std::move(*array);
  }
  return best;
}

}  // namespace emifuzz::mutators::config
