#pragma once

#include <deque>
#include <map>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "mutators/sql/generate/samples.h"
#include "oracles/domain.h"
#include "oracles/sql/check/judge.h"
#include "oracles/sql/check/planner.h"
#include "oracles/sql/load/parameters.h"

namespace emifuzz::oracles::sql {

/// What stays the same from one check to the next.
struct CheckContext {
  const m::Dialect& dialect;
  std::span<const Relation* const> relations;
  /// How many times a follow-up may become the next source.
  unsigned depth;
  mutators::Emphasis emphasis;
  /// Whether the features of a `sample` come from the plans of its queries.
  bool reads_plans = true;
  /// As `Subject::configuration`.
  std::vector<Node> configuration;
  /// Set if the database starts out with a user's data, which may be large.
  const m::Samples* samples = nullptr;
};

/// Checks one case. It screens many experiments quickly on one connection, sharing their results and their
/// preparations, and leaves each that looks wrong to `judge`.
class Checker {
 public:
  Checker(const CheckContext& context, Database& database, const Case& source, const CheckOptions& options);

  Report run(std::span<const m::Piece> pieces);

  /// Literals of values that the queries returned.
  [[nodiscard]] const std::vector<std::string>& seen_values() const { return seen_values_; }
  /// Has `run` also keep the script of every experiment.
  void keep_scripts(std::vector<Script>& scripts) { scripts_ = &scripts; }

 private:
  struct Source {
    Node query;
    std::string sql;
    /// Of the case; 0 for a query that we derived.
    int line = 0;
    unsigned depth = 0;
    bool failed = false;
    /// As the case has it.
    std::string_view written;
    int overlong_checks = 0;
    /// What each of its follow-ups may take.
    std::uint64_t most_steps = UINT64_MAX;
    bool is_decided = false;
    /// Why no check of it could be decided, so far.
    std::string obstacle = "no relation applies";
  };
  struct Deferred {
    Source* source;
    Plan plan;

    /// Those that agree in this can run together.
    [[nodiscard]] auto surroundings() const {
      return std::tie(plan.experiment.preparation, plan.experiment.settings);
    }
  };

  void run_statement(const m::Piece& piece, const Node& tree);
  [[nodiscard]] bool samples_user_data() const {
    return effort_ == Effort::sample && context_.samples != nullptr;
  }
  void check_queries();
  void check_query(Source& source, Planner& planner, m::Generator& generator);
  void derive_sources(const Source& source, const m::Analysis& analysis, const std::vector<Plan>& plans);
  void check_integrity();
  /// Counts a query of a user's file, with the reason if no relation was decided on it.
  void count_query(bool is_decided, std::string_view obstacle);
  void add_verdict(Source& source, Verdict verdict);
  void add_failure(const Source& source, const Step& step, Ruling ruling);
  /// Counts a statement of the case, and refuses the case if the engine's error calls for that.
  void account(const Node& tree, int line, const Result& result);
  void conclude(Source& source, const Relation& relation, const Step& step, const Observation& screened);
  /// The same, on a database whose set-up goes on with `more`.
  void conclude_after(std::span<const std::string> more, Source& source, const Relation& relation,
                      const Step& step, const Observation& screened);
  const Result& result_of(const std::string& sql);
  std::vector<const Result*> results_of(const std::vector<std::string>& side);

  // checker_batches.cpp
  void run_on_other_rows(m::Generator& generator);
  void run_deferred();

  const CheckContext& context_;
  Database& database_;
  const Case& case_;
  Effort effort_;
  std::function<void(int line)> on_progress_;
  std::function<bool()> should_stop_;
  std::optional<std::size_t> variants_;
  mutators::Random random_;
  Report report_;
  std::vector<Node> set_up_trees_;
  Parameters parameters_;
  /// The queries since the last statement that may have changed the database.
  std::deque<Source> sources_;
  std::unordered_map<std::string, Result> results_;
  /// `Subject::memory`.
  std::map<std::string_view, std::vector<std::string>> memory_;
  std::vector<Deferred> deferred_;
  /// The experiments that have run, and may run again on any rows.
  std::vector<Deferred> repeatable_;
  /// For each query of a user's file; 0 if it has too many queries for that.
  std::size_t plans_per_relation_ = 1;
  bool counts_rules_;
  /// For each grammar rule, the statements that use it and those of them that failed.
  std::map<std::string_view, std::pair<std::uint64_t, std::uint64_t>> rules_;
  std::vector<std::string> seen_values_;
  std::vector<Script>* scripts_ = nullptr;
};

}  // namespace emifuzz::oracles::sql
