#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mutators/sql/syntax/split.h"
#include "oracles/sql/database.h"
#include "oracles/sql/expect/rows.h"
#include "oracles/verdict.h"

namespace emifuzz::oracles::sql {

/// A plain script for an engine's shell that states its own relation. This is the form of repro.sql.
struct Script {
  enum class Role : std::uint8_t { set_up, source, follow_up };
  struct Section {
    Role role;
    std::vector<std::string> commands;
  };

  Expectation expect = Expectation::runs;
  /// This names the relation that made the script, and may be empty.
  std::string relation;
  std::vector<Section> sections;
  /// The comments of a reproducer record what each side returned.
  std::vector<std::string> returned;
  double tolerance = 0;

  [[nodiscard]] std::vector<std::string> commands_of(Role role) const;
  /// Returns the commands of the set-up that come before a side.
  [[nodiscard]] std::vector<std::string> set_up_of(Role side) const;
  [[nodiscard]] std::vector<std::string> first_set_up() const { return set_up_of(Role::source); }
};

/// Records what running two sides showed.
struct Observation {
  Outcome outcome = Outcome::holds;
  FailureKind kind = FailureKind::wrong_result;
  /// The reason says why the outcome is inconclusive, or what the engine's fault was.
  std::string reason;
  Rows source;
  Rows follow_up;

  [[nodiscard]] bool failed() const { return outcome == Outcome::violated || outcome == Outcome::crashed; }
};

inline constexpr const char* kPastLimit = "a statement went past the limit of steps, rows or memory";

std::vector<const Result*> pointers_to(const std::vector<Result>& results);
/// Says what a result that is not `ok` means for a check.
Observation observe_error(const Result& result);

/// Judges results in the order in which they came. An error anywhere is inconclusive.
Observation observe(Expectation expect, std::span<const Result* const> source,
                    std::span<const Result> preparation, std::span<const Result* const> follow_up,
                    double tolerance = 0);

/// Times the two sides, on the database as it stands.
Observation observe_time(const std::vector<std::string>& source, const std::vector<std::string>& follow_up,
                         Database& database);

/// Runs the source on the database as it stands, and the follow-up on its baseline.
Observation observe_releases(const std::vector<std::string>& source,
                             const std::vector<std::string>& follow_up, Database& database);
/// Runs the script on a new database. The result has the rows of both sides also if they agree.
Observation run_script(const Script& script, Database& database);

/// Returns the comment that opens a section.
std::string_view marker_of(Script::Role role);

/// Prints the commands of a section, one a line, without its marker.
std::string print(const Script::Section& section);

/// With `seen`, comments say what came back.
std::string print(const Script& script, const Observation* seen = nullptr);

/// Returns nothing unless comments say "-- expect:" and "-- source". Throws `std::invalid_argument` ("line:
/// cause") if the relation is unknown or lacks a side.
std::optional<Script> parse_script(std::span<const mutators::sql::Piece> pieces);

}  // namespace emifuzz::oracles::sql
