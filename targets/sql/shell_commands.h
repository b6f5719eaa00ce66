#pragma once

#include <optional>

#include "targets/sql/engine.h"

/// Scripts, models and reproducers hold commands of the sqlite3 shell among their SQL. They are parsed only
/// here.
namespace emifuzz::targets::sql {

namespace command {
inline constexpr std::string_view kOpen = ".open :memory:";
/// A mask of the optimisations to switch off follows this.
inline constexpr std::string_view kOptimizations = ".testctrl optimizations ";
/// A name and an SQL literal in double quotes follow this.
inline constexpr std::string_view kSetParameter = ".parameter set ";
inline constexpr std::string_view kClearParameters = ".parameter clear";
}  // namespace command

inline bool is_shell_command(std::string_view line) { return line.starts_with('.'); }
/// Says whether a line is one of the commands above. The shell's others only change how it prints.
bool changes_the_engine(std::string_view line);
/// Returns the mask of a well-formed `kOptimizations` command.
std::optional<unsigned> mask_in(const std::string& line);

/// Runs statements and shell commands in order, and returns a result for each. Neighbouring statements go to
/// the engine as one batch. If the engine dies, the remaining lines are `Status::lost`.
std::vector<Result> run_lines(Engine& engine, std::span<const std::string> lines, const Limits& limits);

}  // namespace emifuzz::targets::sql
