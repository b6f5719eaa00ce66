#include "oracles/c/parsed_project.h"

#include <algorithm>

#include <fmt/core.h>

namespace emifuzz::oracles::c {

std::string message_at(const std::string& name, const lang::Location& location, const std::string& text) {
  const std::string& file =
      location.file.empty() || location.file == lang::kOwnFileName ? name : location.file;
  if (location.line == 0) return fmt::format("{}: {}", file, text);
  return fmt::format("{}:{}: {}", file, location.line, text);
}

bool ParsedProject::has_main() const {
  return std::ranges::any_of(programs,
                             [](const auto& program) { return program && program->function_named("main"); });
}

ParsedProject ParsedProject::with_first(std::size_t source) const {
  ParsedProject changed{project.with_first(source), programs, refusal};
  std::swap(changed.programs.front(), changed.programs.at(source));
  return changed;
}

}  // namespace emifuzz::oracles::c
