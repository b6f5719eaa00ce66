#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "oracles/sql/check/checker.h"
#include "oracles/sql/engine_kind.h"
#include "targets/coverage/watch.h"

namespace emifuzz::oracles::sql {

/// An open engine and the user's choices, which the roles of an SQL domain share.
struct Setup {
  /// Throws `targets::Unavailable`.
  Setup(const EngineKind& kind, const DomainOptions& options);

  Database empty_database(const targets::sql::Limits& limits) {
    return {*engine, limits, engine_kind.traits, baseline ? &*baseline : nullptr};
  }
  /// This is the `own::Meter` of all the engines here.
  Report measure(const std::function<Report()>& check);

  /// Has the dialect learn the forms that the engine lists, which only the generator needs.
  void list_forms();
  /// Returns the engine on which the cases run.
  [[nodiscard]] targets::sql::Engine& watched_engine() const { return copy_engine ? *copy_engine : *engine; }

  const EngineKind& engine_kind;
  Release release;
  std::unique_ptr<targets::sql::Engine> engine;
  /// These are set if the user has named a baseline.
  TargetInfo baseline_release;
  std::unique_ptr<targets::sql::Engine> baseline_engine;
  std::optional<Database> baseline;
  m::Dialect dialect;
  bool has_listed_forms = false;
  bool can_disable_optimizer;
  std::vector<const Relation*> selected;
  CheckContext context;
  targets::coverage::Method method;
  UserData data;
  /// The databases of the user's relations and of the copy of their data outlast a case, so each has an
  /// engine.
  std::unique_ptr<targets::sql::Engine> own_engine;
  std::unique_ptr<targets::sql::Engine> copy_engine;
  std::optional<Database> copy;
  /// These are literals of values that recent queries returned, newest first.
  std::vector<std::string> seen_values;
};

std::shared_ptr<CaseGenerator> make_generator(std::shared_ptr<Setup> setup);
std::shared_ptr<CaseChecker> make_checker(std::shared_ptr<Setup> setup, const DomainOptions& options);

}  // namespace emifuzz::oracles::sql
