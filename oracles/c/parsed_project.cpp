#include "oracles/c/parsed_project.h"

#include <algorithm>

#include <fmt/format.h>

namespace emifuzz::oracles::c {

std::string message_at(const std::string& name, const lang::Location& location, const std::string& text) {
  const std::string& file =
      location.file.empty() || location.file == lang::kOwnFileName ? name : location.file;
  if (location.line == 0) return fmt::format("{}: {}", file, text);
  return fmt::format("{}:{}: {}", file, location.line, text);
}

Unchecked unchecked_function(const Program& program, NodeId function, std::string cause) {
  const lang::Location place = program.location_of(function);
  const std::string& name = program.name_of(function);
  if (place.file.empty()) return {place.line, name, std::move(cause)};
  return {0, fmt::format("{} ({}:{})", name, place.file, place.line), std::move(cause)};
}

bool ParsedProject::has_main() const {
  return std::ranges::any_of(programs,
                             [](const auto& program) { return program && program->function_named("main"); });
}

bool ParsedProject::has(bool lang::Traits::* trait) const {
  return std::ranges::any_of(programs, [&](const auto& program) { return program->traits.*trait; });
}

Project ParsedProject::rewritten_by(std::vector<Step> (*steps_for)(const Program&)) const {
  Project changed = project;
  for (std::size_t index = 0; index < programs.size(); ++index)
    changed.sources[index].text = lang::Rewritten(*programs[index], steps_for(*programs[index])).text();
  return changed;
}

ParsedProject ParsedProject::with_first(std::size_t source) const {
  ParsedProject changed{project.with_first(source), programs, refusal};
  std::swap(changed.programs.front(), changed.programs.at(source));
  return changed;
}

}  // namespace emifuzz::oracles::c
