#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mutators/sql/meaning/catalog.h"
#include "targets/sql/engine.h"

namespace emifuzz::oracles::sql {

using targets::sql::Result;
using targets::sql::Status;

/// A generated statement that needs more than a few milliseconds is not worth its time; a user's may be.
inline constexpr targets::sql::Limits kCampaignLimits = {.steps = 100'000, .rows = 2'000};
inline constexpr targets::sql::Limits kPatientLimits = {.steps = 50'000'000, .rows = 1'000'000};

/// The database that a set-up builds. Whenever something has spoiled it, it is built again before its next
/// use.
class Database {
 public:
  Database(targets::sql::Engine& engine, targets::sql::Limits limits,
           const mutators::sql::Language& language = mutators::sql::sqlite_language())
      : engine_(engine), limits_(limits), language_(language) {}

  [[nodiscard]] const mutators::sql::Language& language() const { return language_; }

  /// Another on the same engine, under which no value can be long. Using either spoils the other.
  [[nodiscard]] Database with_short_values();

  /// The same, with the same limits and no set-up.
  [[nodiscard]] Database scratch();

  /// `Limits::query_steps`, from here on.
  void limit_queries(std::uint64_t steps) { limits_.query_steps = steps; }

  [[nodiscard]] const std::vector<std::string>& set_up() const { return set_up_; }
  void replace_set_up(std::vector<std::string> set_up);
  /// Runs one more statement, which joins the set-up unless it is sure to have had no effect.
  Result extend(const std::string& statement);

  /// As SQLite reports it; of another engine, as the set-up declares it. Valid until the set-up changes.
  const mutators::sql::Catalog& catalog();
  /// The catalog that `preparation` would leave.
  mutators::sql::Catalog catalog_after(std::span<const std::string> preparation,
                                       std::span<const std::string> undo);

  /// For statements that change nothing.
  Result query(const std::string& statement);
  /// The CPU time that such statements take; nothing if one of them fails.
  std::optional<double> time(std::span<const std::string> statements);

  struct Excursion {
    std::vector<Result> of_preparation;
    std::vector<Result> of_queries;
  };
  /// Runs `preparation` and `queries`, then `undo` or, if that is empty, a rollback.
  Excursion excursion(std::span<const std::string> preparation, std::span<const std::string> queries,
                      std::span<const std::string> undo);

  /// Runs commands on a new, empty database.
  std::vector<Result> run_from_scratch(std::span<const std::string> commands);

  /// Whether every statement of a script succeeds on an empty database. There must be no set-up.
  bool accepts(std::string_view script);

 private:
  std::vector<Result> run(std::span<const std::string> commands);
  Excursion one_excursion(std::span<const std::string> preparation, std::span<const std::string> queries,
                          std::span<const std::string> undo);
  [[nodiscard]] mutators::sql::Catalog declared_catalog(std::span<const std::string> more) const;

  targets::sql::Engine& engine_;
  targets::sql::Limits limits_;
  const mutators::sql::Language& language_;
  std::vector<std::string> set_up_;
  std::optional<mutators::sql::Catalog> catalog_;
  bool built_ = false;
};

}  // namespace emifuzz::oracles::sql
