#include "oracles/sql/load/configurations.h"

#include <algorithm>

#include <fmt/format.h>

#include "mutators/sql/syntax/build.h"
#include "oracles/sql/check/settings.h"
#include "targets/sql/shell_commands.h"
#include "targets/unavailable.h"

namespace emifuzz::oracles::sql {
namespace {

using targets::sql::mask_in;
using targets::sql::command::kOptimizations;

bool may_change(const mutators::config::Model& model, std::size_t parameter) {
  return model.relations.empty() || std::ranges::any_of(model.relations, [&](const auto& relation) {
           return relation.may_change(parameter);
         });
}

}  // namespace

Configurations configurations_for(const DomainOptions& options, Database& database) {
  Configurations configurations(
      options, database.language().name, [&](const std::vector<std::string>& values) {
        std::vector<bool> usable;
        for (const std::string& value : values) {
          if (!value.empty() && !is_setting(value) && !mask_in(value))
            throw targets::Unavailable(fmt::format(
                "the model's '{}' is neither one PRAGMA or SET nor '{}MASK'", value, kOptimizations));
          usable.push_back(database.run_from_scratch({&value, 1}).front().ok());
        }
        return usable;
      });
  const mutators::config::Model& model = configurations.model();
  for (std::size_t index = 0; index < model.parameters.size(); ++index) {
    const auto& [name, values, line, chance] = model.parameters[index];
    if (!may_change(model, index) &&
        std::ranges::any_of(values, [](const std::string& value) { return mask_in(value).has_value(); }))
      throw targets::Unavailable(
          fmt::format("{}:{}: '{}' switches optimisations, so a relation must change it",
                      configurations.name(), line, name));
  }
  return configurations;
}

std::string fixed_settings(const Configurations& configurations, const Configurations::Stop& stop) {
  std::string script;
  for (const std::string& value : configurations.values_of(
           stop.row, [&](std::size_t parameter) { return !may_change(configurations.model(), parameter); }))
    script += value + ";\n";
  return script;
}

std::vector<Node> changing_settings(const Configurations& configurations, const Configurations::Stop& stop) {
  const mutators::config::Model& model = configurations.model();
  const auto changes = [&](std::size_t parameter) { return may_change(model, parameter); };
  std::vector<std::string> source;
  for (std::size_t index = 0; index < model.parameters.size(); ++index)
    if (const std::string& first = model.parameters[index].values.front(); changes(index) && !first.empty())
      source.push_back(first);
  if (stop.follow_up) source = configurations.values_of(stop.row, changes);

  std::vector<Node> arguments;
  for (const std::string& value : source) arguments.push_back(m::string_literal(value));
  arguments.push_back(m::null_literal());
  for (const std::string& value : configurations.values_of(stop.follow_up.value_or(stop.row), changes))
    arguments.push_back(m::string_literal(value));
  return arguments;
}

}  // namespace emifuzz::oracles::sql
