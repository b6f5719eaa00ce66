#include "mutators/config/choices.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace emifuzz::mutators::config {
namespace {

constexpr int kTries = 1000;
/// The choices of a variable that lists no values, in the order of `Spec::model`.
enum Edge : std::uint8_t { kLeast, kGreatest, kAny };

bool is_whole(const Value& value) { return value.text.find_first_of(".e") == std::string::npos; }

bool is_of_whole_numbers(const Spec::Variable& variable) {
  return std::ranges::all_of(variable.range, is_whole);
}

Value real(double number) { return {fmt::format("{:#}", number)}; }

Value within(const Spec::Variable& variable, Random& random) {
  if (is_of_whole_numbers(variable)) {
    const auto low = static_cast<std::uint64_t>(std::stoll(variable.range[0].text));
    const std::uint64_t count = static_cast<std::uint64_t>(std::stoll(variable.range[1].text)) - low + 1;
    return {std::to_string(
        static_cast<std::int64_t>(low + (count == 0 ? random.next() : random.next() % count)))};
  }
  return real(std::lerp(*variable.range[0].number(), *variable.range[1].number(),
                        std::ldexp(static_cast<double>(random.next() >> 11), -53)));
}

Value value_of(const Spec::Variable& variable, std::size_t choice, const Columns& columns, Random& random) {
  if (!variable.listed.empty()) return variable.listed[choice];
  const std::vector<Value>& values = variable.range.empty() ? columns.at(variable.column) : variable.range;
  if (choice != kAny) return choice == kLeast ? values.front() : values.back();
  return variable.range.empty() ? random.pick(values) : within(variable, random);
}

bool is_allowed(const Spec& spec, const Values& values) {
  Row row;
  for (const Spec::Variable& variable : spec.variables) {
    const std::vector<Value>& choices = variable.listed.empty() ? variable.range : variable.listed;
    const auto place = std::ranges::find(choices, values.at(variable.name)) - choices.begin();
    row.push_back(static_cast<std::uint8_t>(variable.column.empty() ? place : kAny));
  }
  return spec.model.allows(row) &&
         std::ranges::all_of(spec.requirements, [&](const Spec::Requirement& requirement) {
           return requirement.is_met(values);
         });
}

std::vector<Value> plainer_than(const Value& value, const Spec::Variable& variable) {
  if (!variable.listed.empty()) return {variable.listed.begin(), std::ranges::find(variable.listed, value)};
  if (variable.range.empty() || !value.number()) return {};
  const double number = *value.number();
  const double goal = std::clamp(0.0, *variable.range[0].number(), *variable.range[1].number());
  std::vector<Value> plainer;
  for (const double candidate :
       {goal, goal + std::trunc((number - goal) / 2), std::trunc(number), number - std::copysign(1, number),
        std::trunc(number * 10) / 10, std::trunc(number * 1000) / 1000}) {
    const Value other =
        is_of_whole_numbers(variable) ? Value{fmt::format("{:.0f}", candidate + 0.0)} : real(candidate + 0.0);
    // A number with many digits gives way to one with fewer, and to no other.
    if (std::abs(candidate) < std::abs(number) && std::abs(candidate) >= std::abs(goal) &&
        (candidate - goal) * (number - goal) >= 0 && other.text.size() <= value.text.size() &&
        other != value && std::ranges::count(plainer, other) == 0)
      plainer.push_back(other);
  }
  return plainer;
}

}  // namespace

std::optional<Values> draw_values(const Spec& spec, const Columns& columns, const Row* row, Random& random) {
  for (int tries = 0; tries < kTries; ++tries) {
    Values values;
    for (std::size_t index = 0; index < spec.variables.size(); ++index) {
      const Spec::Variable& variable = spec.variables[index];
      std::size_t choice = !variable.listed.empty() ? random.below(variable.listed.size())
                           : random.percent(15)     ? random.below(2)
                                                    : std::size_t{kAny};
      // Two edges may contradict a comparison, of which the array knows nothing. The listed values stay.
      if (row != nullptr && (!variable.listed.empty() || tries < kTries / 2)) choice = (*row)[index];
      values[variable.name] = value_of(variable, choice, columns, random);
    }
    if (is_allowed(spec, values)) return values;
  }
  return std::nullopt;
}

std::vector<Values> plainer_values(const Spec& spec, const Values& values) {
  std::vector<Values> all;
  for (const Spec::Variable& variable : spec.variables) {
    for (Value& plainer : plainer_than(values.at(variable.name), variable)) {
      Values candidate = values;
      candidate[variable.name] = std::move(plainer);
      if (is_allowed(spec, candidate)) all.push_back(std::move(candidate));
    }
  }
  return all;
}

}  // namespace emifuzz::mutators::config
