#include "oracles/configurations.h"

#include <stdexcept>

#include <fmt/format.h>

#include "mutators/config/tuples.h"
#include "targets/unavailable.h"

namespace emifuzz::oracles {

namespace config = mutators::config;

std::pair<std::string, config::Model> model_for(std::string_view target, const std::vector<Case>& files) {
  for (const auto& [name, text] : files) {
    try {
      config::Model model = config::parse_model(text);
      if (model.target.empty() || model.target == target) return {name, std::move(model)};
      if (files.size() == 1)
        throw targets::Unavailable(
            fmt::format("{}: is a model for {}, not for {}", name, model.target, target));
    } catch (const std::invalid_argument& mistake) {
      throw targets::Unavailable(fmt::format("{}:{}", name, mistake.what()));
    }
  }
  throw targets::Unavailable(
      fmt::format("there is no model of the settings of {}; name one with --model", target));
}

Configurations::Configurations(const DomainOptions& options, std::string_view target, const Screen& screen)
    : strength_(options.strength) {
  std::tie(name_, model_) = model_for(target, options.models);
  leave_out_unusable(screen);
  arrange();
}

Configurations::Configurations(std::string name, config::Model model, unsigned strength)
    : name_(std::move(name)), model_(std::move(model)), strength_(strength) {
  arrange();
}

void Configurations::arrange() {
  try {
    array_ = config::paired_array(model_, strength_);
  } catch (const std::invalid_argument& cause) {
    throw targets::Unavailable(fmt::format("{}: {}", name_, cause.what()));
  }
  // The stops keep the order of the rows, as the first rows cover most.
  for (std::size_t row = 0; row < array_.rows.size(); ++row) {
    if (!array_.is_paired(row)) stops_.push_back({row});
    for (const auto [source, follow_up] : array_.pairs)
      if (source == row) stops_.push_back({source, follow_up});
  }
}

void Configurations::leave_out_unusable(const Screen& screen) {
  std::vector<std::string> values;
  for (const config::Parameter& parameter : model_.parameters)
    values.insert(values.end(), parameter.values.begin(), parameter.values.end());
  const std::vector<bool> usable = screen(values);
  auto next = usable.begin();
  for (std::size_t index = 0; index < model_.parameters.size(); ++index) {
    const config::Parameter& parameter = model_.parameters[index];
    const std::size_t before = left_out_.size();
    for (std::size_t value = 0; value < parameter.values.size(); ++value) {
      if (*next++) continue;
      left_out_.push_back(parameter.values[value]);
      model_.forbidden.push_back({{index, std::uint64_t{1} << value}});
    }
    if (left_out_.size() - before == parameter.values.size())
      throw targets::Unavailable(
          fmt::format("{}:{}: the target takes no value of '{}'", name_, parameter.line, parameter.name));
  }
}

std::vector<Configurations::Stop> Configurations::stops_for(const CheckOptions& options) const {
  return options.effort == Effort::sample ? std::vector{stops_[options.turn % stops_.size()]} : stops_;
}

void Configurations::count(const Stop& stop, Report& report) {
  for (const std::size_t row : {stop.row, stop.follow_up.value_or(stop.row)})
    report.counters[fmt::format("{}{}", kCounterPrefix, row)] = 1;
}

std::vector<std::string> Configurations::values_of(std::size_t row,
                                                   const std::function<bool(std::size_t)>& wanted) const {
  std::vector<std::string> values;
  for (std::size_t index = 0; index < model_.parameters.size(); ++index) {
    const std::string& value = model_.parameters[index].values[array_.rows[row][index]];
    if (!value.empty() && (!wanted || wanted(index))) values.push_back(value);
  }
  return values;
}

std::size_t Configurations::tuples_in(const std::set<std::size_t>& rows) const {
  config::Tuples tuples(model_, strength_);
  std::size_t covered = 0;
  for (const std::size_t row : rows) covered += row < array_.rows.size() ? tuples.close(array_.rows[row]) : 0;
  return covered;
}

config::CoveringArray Configurations::without_pairing() const {
  return config::plain_array(model_, strength_);
}

}  // namespace emifuzz::oracles
