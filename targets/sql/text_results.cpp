#include "targets/sql/text_results.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <functional>

namespace emifuzz::targets::sql {

constexpr std::uint64_t kStepsPerMillisecond = 200;

Value exact_number(std::string_view text) {
  if (text.find('.') != std::string_view::npos) text = text.substr(0, text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.remove_suffix(1);
  std::int64_t integer = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), integer);
  if (error == std::errc() && end == text.data() + text.size()) return integer;
  // With more digits, two numbers could become one double.
  constexpr std::size_t kLongestExact = 16;
  return text.size() <= kLongestExact ? real_number(text) : Value(std::string(text));
}

Value real_number(std::string_view text) {
  const double real = std::strtod(std::string(text).c_str(), nullptr);
  return std::isnan(real) ? Value("NaN") : Value(real);
}

bool ResultSize::add(const Row& row) {
  constexpr std::size_t kFreeBytes = 8 << 20;
  constexpr std::size_t kBytesPerRow = 256;
  for (const Value& value : row)
    if (const auto* text = std::get_if<std::string>(&value)) bytes_ += text->size();
  return ++rows_ <= most_rows_ &&
         (bytes_ <= kFreeBytes || (bytes_ - kFreeBytes) / kBytesPerRow <= most_rows_);
}
PlanFeatures features_of_plan(const Result& plan) {
  PlanFeatures features{plan.status};
  std::size_t previous = 0;
  for (const Row& row : plan.rows) {
    const auto* line = std::get_if<std::string>(&row.back());
    for (std::string_view rest = line != nullptr ? std::string_view(*line) : ""; !rest.empty();) {
      const std::string_view word = rest.substr(0, rest.find_first_of(" \n("));
      rest.remove_prefix(std::min(rest.size(), word.size() + 1));
      if (word.size() < 4 || word[0] < 'A' || word[0] > 'Z' || word.find_first_of("0123456789.") != word.npos)
        continue;
      const std::size_t name = std::hash<std::string_view>()(word);
      features.hashes.push_back(static_cast<std::uint32_t>(name + 31 * previous));
      previous = name;
    }
  }
  return features;
}

std::int64_t milliseconds_for(std::string_view statement, const Limits& limits) {
  constexpr std::uint64_t kLongest = 30'000;
  const std::uint64_t steps = limits.steps_for(statement);
  return static_cast<std::int64_t>(std::clamp<std::uint64_t>(steps / kStepsPerMillisecond, 1, kLongest));
}

std::uint64_t steps_for(double milliseconds) {
  return static_cast<std::uint64_t>(milliseconds * kStepsPerMillisecond);
}

}  // namespace emifuzz::targets::sql
