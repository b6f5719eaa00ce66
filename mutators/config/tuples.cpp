#include "mutators/config/tuples.h"

#include <algorithm>
#include <span>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

namespace emifuzz::mutators::config {

Tuples::Tuples(const Model& model, std::size_t strength)
    : strength_(std::min(strength, model.parameters.size())), uses_(model.parameters.size()) {
  for (const Parameter& parameter : model.parameters)
    sizes_.push_back(static_cast<std::uint32_t>(parameter.values.size()));
  std::vector<std::uint32_t> chosen;
  add_combinations(chosen, 0);
}

void Tuples::add_combinations(std::vector<std::uint32_t>& chosen, std::uint32_t next) {
  if (chosen.size() < strength_) {
    for (; next + (strength_ - chosen.size()) <= sizes_.size(); ++next) {
      chosen.push_back(next);
      add_combinations(chosen, next + 1);
      chosen.pop_back();
    }
    return;
  }
  std::uint32_t stride = 1;
  for (const std::uint32_t parameter : chosen) {
    digits_.push_back({parameter, stride});
    uses_[parameter].push_back({static_cast<std::uint32_t>(starts_.size()), stride});
    stride *= sizes_[parameter];
    if (size() + stride > kMaxTuples)
      throw std::invalid_argument(fmt::format("at strength {} it has more than {} tuples; choose a lower one",
                                              strength_, kMaxTuples));
  }
  starts_.push_back(size());
  is_open_.resize(size() + stride, 1);
}

std::size_t Tuples::tuple_in(const Row& row, std::size_t combination) const {
  std::size_t tuple = starts_[combination];
  for (const Digit& digit : std::span(digits_).subspan(combination * strength_, strength_))
    tuple += std::size_t{digit.stride} * row[digit.parameter];
  return tuple;
}

std::size_t Tuples::gain(const Row& row) const {
  std::size_t open = 0;
  for (std::size_t combination = 0; combination < combinations(); ++combination)
    open += is_open_[tuple_in(row, combination)];
  return open;
}

std::vector<std::size_t> Tuples::gains(const Row& row, std::size_t parameter) const {
  std::vector<std::size_t> open(sizes_[parameter]);
  for (const auto [combination, stride] : uses_[parameter]) {
    const std::size_t first = tuple_in(row, combination) - std::size_t{stride} * row[parameter];
    for (std::size_t value = 0; value < open.size(); ++value) open[value] += is_open_[first + value * stride];
  }
  return open;
}

std::size_t Tuples::close(const Row& row) {
  std::size_t closed = 0;
  for (std::size_t combination = 0; combination < combinations(); ++combination)
    closed += std::exchange(is_open_[tuple_in(row, combination)], 0);
  return closed;
}

std::optional<std::size_t> Tuples::draw(Random& random) const {
  const auto start = is_open_.begin() + static_cast<std::ptrdiff_t>(random.below(size()));
  auto found = std::find(start, is_open_.end(), 1);
  if (found == is_open_.end()) found = std::ranges::find(is_open_, 1);
  if (found == is_open_.end()) return std::nullopt;
  return found - is_open_.begin();
}

Terms Tuples::terms_of(std::size_t tuple) const {
  const auto combination =
      static_cast<std::size_t>(std::ranges::upper_bound(starts_, tuple) - starts_.begin()) - 1;
  Terms terms;
  for (const auto [parameter, stride] : std::span(digits_).subspan(combination * strength_, strength_))
    terms.push_back(
        {parameter, std::uint64_t{1} << (tuple - starts_[combination]) / stride % sizes_[parameter]});
  return terms;
}

}  // namespace emifuzz::mutators::config
