#pragma once

#include <string>
#include <variant>
#include <vector>

#include "oracles/sql/check/relation.h"
#include "oracles/sql/check/script.h"

namespace emifuzz::oracles::sql {

struct Evidence {
  Observation seen;
  /// The experiment is set if it ran, and the script if `seen` failed.
  Experiment experiment;
  Script script;
};

inline constexpr std::string_view kOnlyAfterOthers =
    "it fails only after other statements on the same connection";

Script script_of(const Experiment& experiment, const std::string& relation,
                 const std::vector<std::string>& set_up);

/// These run any queries as an experiment like `model` runs that side, and leave the database as it was.
PreparedResults run_sources(const Experiment& model, std::span<const std::string> queries,
                            Database& database);
PreparedResults run_follow_ups(const Experiment& model, std::span<const std::string> queries,
                               Database& database);

/// Runs an experiment on the database as it stands, and leaves that as it was.
Observation run_in_place(const Experiment& experiment, Database& database);

/// Derives the sides of a step on a numbered query, or says why it does not apply.
std::variant<Experiment, std::string_view> derive_on(const Node& query, const Step& step, Database& database,
                                                     const m::Dialect& dialect,
                                                     std::string_view written = "");

/// Decides whether a step shows a failure on a numbered query. Every failure that is reported, and every
/// candidate of the reducer, passes through here: the step must apply, the premises must hold, and the script
/// that a user will get must fail on a new database. `written` becomes `Subject::written`.
Evidence judge(const Node& query, const Step& step, Database& database, const m::Dialect& dialect,
               std::string_view written = "");

Failure failure_from(const Evidence& evidence, const Database& database, const Node& query, const Step& step,
                     std::string_view written = "");
/// This failure has no steps, since it is not known how the script was derived.
Failure failure_from(const Script& script, const Observation& seen);

/// Strips an engine's message of the names and numbers that differ from one case to the next.
std::string without_particulars(std::string_view message);

}  // namespace emifuzz::oracles::sql
