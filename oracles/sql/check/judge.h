#pragma once

#include <optional>
#include <string>
#include <vector>

#include "oracles/sql/check/relation.h"
#include "oracles/sql/check/script.h"

namespace emifuzz::oracles::sql {

struct Ruling {
  Observation seen;
  /// Set if `seen` failed.
  Experiment experiment;
  Script script;
};

inline constexpr std::string_view kOnlyAfterOthers =
    "it fails only after other statements on the same connection";

Script script_of(const Experiment& experiment, const std::string& relation,
                 const std::vector<std::string>& set_up);

/// These run any queries as an experiment like `model` runs that side, and leave the database as it was.
Database::Excursion run_sources(const Experiment& model, std::span<const std::string> queries,
                                Database& database);
Database::Excursion run_follow_ups(const Experiment& model, std::span<const std::string> queries,
                                   Database& database);

/// Runs an experiment on the database as it stands, and leaves that as it was.
Observation run_in_place(const Experiment& experiment, Database& database);

/// Decides whether a step shows a failure on a numbered query. Every failure that is reported, and every
/// candidate of the reducer, passes through here: the step must apply, the premises must hold, and the script
/// that a user will get must fail on a new database.
Ruling judge(const Node& query, const Step& step, Database& database, const m::Dialect& dialect);

/// The evidence for a ruling that failed.
Failure failure_from(const Ruling& ruling, const std::vector<std::string>& set_up, const Node& query,
                     const Step& step);
/// The same for a script whose derivation is unknown.
Failure failure_from(const Script& script, const Observation& seen);

}  // namespace emifuzz::oracles::sql
