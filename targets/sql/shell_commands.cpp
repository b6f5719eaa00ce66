#include "targets/sql/shell_commands.h"

#include <algorithm>
#include <cstdlib>

namespace emifuzz::targets::sql {
namespace {

using namespace command;

Result run_command(Engine& engine, const std::string& line) {
  if (!changes_the_engine(line)) return unknown_command();
  if (line == kOpen) return engine.reset();
  if (line == kClearParameters) return engine.clear_parameters();
  if (line.starts_with(kOptimizations))
    return engine.disable_optimizations(
        static_cast<unsigned>(std::strtoul(&line[kOptimizations.size()], nullptr, 0)));
  const std::string rest = line.substr(kSetParameter.size());
  const std::size_t opening = rest.find(" \"");
  if (opening == std::string::npos || rest.size() < opening + 3 || !rest.ends_with('"'))
    return {Status::rejected, "expected .parameter set NAME \"LITERAL\""};
  return engine.set_parameter(rest.substr(0, opening), rest.substr(opening + 2, rest.size() - opening - 3));
}

}  // namespace

bool changes_the_engine(std::string_view line) {
  return line == kOpen || line == kClearParameters || line.starts_with(kOptimizations) ||
         line.starts_with(kSetParameter);
}

std::optional<unsigned> mask_in(const std::string& line) {
  if (!line.starts_with(kOptimizations) || line.size() == kOptimizations.size()) return std::nullopt;
  char* end = nullptr;
  const auto mask = static_cast<unsigned>(std::strtoul(&line[kOptimizations.size()], &end, 0));
  return *end == '\0' ? std::optional(mask) : std::nullopt;
}

std::vector<Result> run_lines(Engine& engine, std::span<const std::string> lines, const Limits& limits) {
  if (std::ranges::none_of(lines, is_shell_command)) return engine.execute(lines, limits);
  std::vector<Result> results;
  while (results.size() < lines.size() && (results.empty() || !results.back().engine_died())) {
    const auto rest = lines.subspan(results.size());
    if (const auto end = std::ranges::find_if(rest, is_shell_command); end == rest.begin()) {
      results.push_back(run_command(engine, rest.front()));
    } else {
      std::ranges::move(engine.execute({rest.begin(), end}, limits), std::back_inserter(results));
    }
  }
  results.resize(lines.size(), {Status::lost, "the engine had died"});
  return results;
}

}  // namespace emifuzz::targets::sql
