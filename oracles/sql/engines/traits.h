#pragma once

#include <algorithm>
#include <climits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mutators/sql/generate/samples.h"
#include "mutators/sql/meaning/catalog.h"
#include "mutators/sql/meaning/dialect.h"
#include "oracles/verdict.h"

namespace emifuzz::oracles::sql {

namespace m = mutators::sql;
class Database;
struct Script;

/// Says how a `Database` gets its state back after an experiment that brings no undo statements of its own.
struct Restoration {
  std::string begin = "BEGIN";
  std::vector<std::string> roll_back = {"ROLLBACK"};
  /// Within a script's own transaction these take the place of those, and the last one also releases the
  /// savepoint alone. Without them, the database is rebuilt from its set-up.
  std::string savepoint;
  std::vector<std::string> roll_back_to_savepoint;
  /// After a statement for which this says no, such as DDL that commits, the database is rebuilt from its
  /// set-up.
  bool (*can_roll_back)(std::string_view statement) = [](std::string_view) { return true; };
  /// Returns statements that take such a preparation back more cheaply, if there are any.
  std::optional<std::vector<std::string>> (*undo_for)(std::span<const std::string> preparation) = nullptr;
  /// A campaign skips the experiments of a case that would rebuild its database more often than this.
  std::size_t most_rebuilds_per_case = SIZE_MAX;
  /// Every statement of a transaction fails once one has.
  bool error_ends_transaction = false;
  /// A rollback also takes back what the transaction has SET.
  bool settings_roll_back = false;
  /// A statement that fails may keep the rows that it had changed by then.
  bool failure_keeps_changes = false;
};

/// These limits are in the engine's steps.
struct WorkLimits {
  /// A follow-up that hides a join's conditions may take millions of times as long as its source. So it gets
  /// only this many, and a multiple of its source's.
  std::uint64_t least = 200'000;
  /// The follow-ups of one query may be expected to take this many in all.
  std::uint64_t per_query = UINT64_MAX;
  /// A generated query may take this many on a user's data.
  std::uint64_t on_user_data = 500'000;
  /// On a generated database, it may take this many. A campaign leaves a case once so many queries have met a
  /// limit.
  std::uint64_t generated = UINT64_MAX;
  int overlong_queries_per_case = INT_MAX;
  /// A campaign runs this many experiments on each source query, besides those that share a preparation. A
  /// query without rows gets one fewer, as it can only show a bug that adds some.
  int plans_per_query = 4;
  /// Most bugs need both the right plan and the right rows, so a campaign runs experiments again on this many
  /// other sets of rows, on which a query may take `on_other_rows` steps.
  int other_row_sets = 3;
  std::uint64_t on_other_rows = UINT64_MAX;
  /// With this, queries stay compiled, and every experiment without a preparation is repeated. Otherwise only
  /// those are that add one query to the source, also the one with the optimiser off.
  bool keeps_queries_compiled = true;

  [[nodiscard]] std::uint64_t for_follow_up(std::uint64_t of_source) const {
    return least + std::min(30 * of_source, std::max(per_query, 3 * of_source));
  }
};

/// For an engine whose steps stand for time, these are 0.3 s, 2 s, twice 0.1 s, and 0.02 s.
inline constexpr WorkLimits kTimedWorkLimits = {.least = 60'000,
                                                .per_query = 400'000,
                                                .on_user_data = 20'000,
                                                .generated = 20'000,
                                                .overlong_queries_per_case = 2,
                                                .other_row_sets = 0,
                                                .on_other_rows = 4'000,
                                                .keeps_queries_compiled = false};

/// Finds out what the checks need to know of an engine's state and of its failures. This class relies on the
/// `Language` alone. An engine that can tell more overrides its methods.
class Inspector {
 public:
  virtual ~Inspector() = default;

  /// Returns the catalog that `preparation` would leave. The database stays as it is.
  virtual m::Catalog catalog(Database& database, std::span<const std::string> preparation,
                             std::span<const std::string> undo) const;
  /// Says why the engine may see some table or query otherwise than our catalog, on which every precondition
  /// rests.
  virtual m::Hazard catalog_hazard(Database& /*database*/) const { return {}; }
  /// Says whether the set-up may have broken an invariant that the engine does not enforce.
  virtual bool bypasses_safeguards(Database& /*database*/) const { return false; }

  /// Returns a cheap guess at the blame for `Failure::signature`, or "-".
  virtual std::string quick_blame(const Script& script, Database& database) const;
  /// These name the optimisation, or the undeclared index, that a failing script needs. The name may be
  /// empty.
  virtual std::string blamed_optimization(const Script& script, Database& database,
                                          const m::Dialect& dialect) const;
  virtual std::string blamed_implicit_index(const Script& /*script*/, Database& /*database*/) const {
    return "";
  }
  /// Lists the optimisations that a script can switch off one by one.
  virtual std::vector<m::Switch> switches(Database& /*database*/, const m::Dialect& dialect) const {
    return dialect.switches();
  }
  /// Says whether the text of a crash, a hang or an internal error is enough to tell its bug from others.
  [[nodiscard]] virtual bool message_identifies_bug(const Failure& /*failure*/) const { return true; }
};

inline const Inspector kPortableInspector;

/// Holds all that the checks know of one kind of engine. Unlike `EngineKind`, it needs no library but fmt.
struct EngineTraits {
  const m::Language& language;
  Restoration restoration;
  const Inspector& inspector = kPortableInspector;
  WorkLimits work_limits;
  /// With `Language::optimizer_off` a query takes a simpler path, and not just another one with bugs of its
  /// own.
  bool is_plain_unoptimized = true;
};

/// A user's database, as `--db` names it. No engine ever opens the file itself. All work is on
/// a copy in memory that these statements build, so a finding is plain SQL like any other.
struct UserData {
  std::vector<std::string> set_up;
  m::Samples samples;
  /// Under `--keep-going`, the engine has refused this many statements of a dump.
  std::size_t refused = 0;
  std::string first_refused;
};

}  // namespace emifuzz::oracles::sql
