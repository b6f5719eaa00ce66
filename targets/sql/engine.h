#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace emifuzz::targets::sql {

struct Blob {
  std::string bytes;
  auto operator<=>(const Blob&) const = default;
};

/// NULL, integer, real, text or blob. Values of two types are never equal.
using Value = std::variant<std::monostate, std::int64_t, double, std::string, Blob>;
using Row = std::vector<Value>;

enum class Status : std::uint8_t {
  ok,
  /// It did not compile, and had no effect.
  rejected,
  /// An ordinary error while it ran.
  failed,
  /// It went past a limit of ours.
  gave_up,
  /// The engine died before it, or was killed from outside.
  lost,
  // From here on, the engine is at fault.
  internal_error,
  corrupt,
  crashed,
  hung,
};

struct Result {
  Status status = Status::ok;
  /// The error; for a crash, its assertion or top frames.
  std::string message;
  std::vector<Row> rows;
  /// Roughly, as `Limits` counts them.
  std::uint64_t steps = 0;

  [[nodiscard]] bool ok() const { return status == Status::ok; }
  [[nodiscard]] bool engine_at_fault() const { return status >= Status::internal_error; }
};

inline constexpr int kHangSeconds = 5;

/// For each statement. Its length is counted in the engine's own steps, which do not depend on the machine.
struct Limits {
  std::uint64_t steps;
  std::size_t rows;
  /// This much CPU time without a few thousand steps is a hang. Only an engine in another process can be
  /// stopped then.
  std::int64_t stall_milliseconds = std::int64_t{kHangSeconds} * 1000;
  /// The longest string, blob or row.
  std::int64_t value_bytes = 64 << 20;
  /// A lower limit of steps for queries alone.
  std::uint64_t query_steps = UINT64_MAX;
};

/// Commands that an engine takes besides SQL. All but the last four are spelled as in the sqlite3 shell.
/// Every engine has `kOpen` and `kPlanFeatures`; only SQLite has the rest.
namespace command {
/// Drops the database and starts an empty one.
inline constexpr std::string_view kOpen = ".open :memory:";
/// Followed by a mask of the optimisations to switch off.
inline constexpr std::string_view kOptimizations = ".testctrl optimizations ";
/// Followed by a name and an SQL literal in double quotes.
inline constexpr std::string_view kSetParameter = ".parameter set ";
inline constexpr std::string_view kClearParameters = ".parameter clear";
/// Followed by the bytes of a database file, which take the place of the database.
inline constexpr std::string_view kLoadImage = ".load-image ";
/// Followed by a query, which is not run. Gives one row of hashes of its plan.
inline constexpr std::string_view kPlanFeatures = ".plan-features ";
/// From the first to the second, or to any other such command, a query that comes again is not compiled
/// again.
inline constexpr std::string_view kKeepQueries = ".keep-queries on";
inline constexpr std::string_view kDropQueries = ".keep-queries off";

}  // namespace command

/// As we print one.
inline bool is_query(std::string_view command) {
  return command.starts_with("SELECT ") || command.starts_with("WITH ");
}

/// A database of its own. Nothing that it is told can reach a file of the user's.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// Runs the commands in order, past any error, and gives a result for each.
  virtual std::vector<Result> run(std::span<const std::string> commands, const Limits& limits) = 0;
  /// The CPU time that it has used so far.
  virtual double cpu_seconds() = 0;
};

}  // namespace emifuzz::targets::sql
