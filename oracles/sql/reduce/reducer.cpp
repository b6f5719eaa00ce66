#include "oracles/sql/reduce/reducer.h"

#include <algorithm>
#include <unordered_set>

#include "mutators/sql/shrink/passes.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/printer.h"
#include "oracles/sql/check/judge.h"
#include "oracles/sql/reduce/set_up.h"
#include "targets/sql/shell_commands.h"

namespace emifuzz::oracles::sql {
namespace {

std::size_t rank_of(std::string_view relation) {
  return static_cast<std::size_t>(std::ranges::find(kCanonical, relation) - kCanonical.begin());
}

/// Keeps only the first frame, so that a smaller case may reach the same fault by another way.
std::string_view fault_of(std::string_view reason) { return reason.substr(0, reason.find(" < ")); }

class Reducer {
 public:
  Reducer(const Failure& failure, Database& database, const m::Dialect& dialect, const ShrinkOptions& options)
      : best_(failure), database_(database), dialect_(dialect), options_(options) {}

  Failure run(m::Candidate current, const Step& step) && {
    step_ = step;
    if (still_fails(current)) {
      shrink_trees(std::move(current));
    } else {
      cut_statements_as_written(current);
    }
    if (options_.should_stop()) drop_refused_statements();
    return std::move(best_);
  }

 private:
  void shrink_trees(m::Candidate current) {
    const m::StillFails test = [this](const m::Candidate& candidate) { return still_fails(candidate); };
    restate(current);
    const auto settle = [&] {
      do {
        current = m::shrink(std::move(current), database_.language(), test, options_.should_stop);
      } while (restate(current));
    };
    settle();
    // The twin shows more than the plainer relations, so under it the case can lose what only they needed. It
    // comes last, as from a large case it would slide to the commonest bug.
    if (step_.relation != kTwin && step_.relation != kBaselineRelation &&
        best_.kind == FailureKind::wrong_result && restate_under(kTwin, current))
      settle();
    // A corrupted heap fails at another place for every cut. By now little else is left to slide to.
    if (best_.kind == FailureKind::crash) {
      keeps_fault_ = false;
      rejected_.clear();
      settle();
    }
    if (!options_.should_stop()) m::with_canonical_names(std::move(current), database_.language(), test);
  }

  /// A cut may leave a statement that the engine refuses, until a later cut drops it. The engine's own shell
  /// would stop there, before the failure.
  void drop_refused_statements() {
    SetUp set_up = statements_in(best_.source, database_.syntax());
    const Node query = parse(set_up.back());
    set_up.pop_back();
    const std::vector<Result> results = database_.run_from_scratch(set_up);
    SetUp accepted;
    for (std::size_t place = 0; place < set_up.size(); ++place)
      if (results[place].status != Status::rejected && results[place].status != Status::failed)
        accepted.push_back(set_up[place]);
    if (accepted.size() < set_up.size()) is_same_failure(query, Step(step_), std::move(accepted));
  }

  bool still_fails(const m::Candidate& candidate) {
    return fails_under(candidate, step_.relation, step_.variant);
  }

  bool fails_under(const m::Candidate& candidate, std::string_view relation, std::size_t variant) {
    // The query is parsed from its text again, so that an edit which left no well-formed tree goes no
    // further.
    const std::string sql = m::print(candidate.query(), database_.syntax());
    Node query = parse(sql);
    const Step step{std::string(relation), std::max(candidate.site(), 1), variant, candidate.arguments()};
    std::vector<std::string> set_up = candidate.set_up_text(database_.syntax());
    std::string identity = sql + to_text(step);
    for (const std::string& statement : set_up) identity += statement;
    if (query != candidate.query() || !query.is(Kind::select) ||
        !rejected_.insert(std::hash<std::string>()(identity)).second)
      return false;

    // The shrinker writes 1 for any condition. Spelling that out moves no site.
    m::adapt(query, database_.syntax());
    m::number(query);
    if (!is_same_failure(query, step, std::move(set_up))) return false;
    rejected_.erase(std::hash<std::string>()(identity));
    return true;
  }

  /// A tree drops some words, such as the name of a constraint, and a failure may need them.
  void cut_statements_as_written(const m::Candidate& start) {
    SetUp set_up = statements_in(best_.source, database_.syntax());
    set_up.pop_back();
    const Node query = parse(m::print(start.query(), database_.syntax()));
    const auto fails_after = [&, step = step_](const SetUp& statements) {
      return !options_.should_stop() && is_same_failure(query, step, statements);
    };
    if (fails_after(set_up)) reduce_set_up(std::move(set_up), database_.syntax(), fails_after);
  }

  /// If it is, it becomes the best so far.
  bool is_same_failure(const Node& query, const Step& step, SetUp set_up) {
    database_.replace_set_up(std::move(set_up));
    Evidence evidence = judge(query, step, database_, dialect_);
    if (!evidence.seen.failed()) return false;
    Failure smaller = failure_from(evidence, database_, query, step);
    if (smaller.kind != best_.kind || (smaller.kind == FailureKind::crash && keeps_fault_ &&
                                       fault_of(smaller.actual) != fault_of(best_.actual)))
      return false;
    if (smaller.kind == FailureKind::internal_error &&
        without_particulars(smaller.actual) != without_particulars(best_.actual))
      return false;
    smaller.signature = best_.signature;
    best_ = std::move(smaller);
    step_ = step;
    experiment_ = std::move(evidence.experiment);
    options_.on_progress(best_);
    return true;
  }

  /// Takes each side in turn as the source of a plainer relation. This is what drops a transformation: one
  /// that only helped to reach the wrong query becomes part of the source.
  bool restate(m::Candidate& current) {
    // No other relation shows that two releases differ.
    if (step_.relation == kBaselineRelation) return false;
    const bool is_wrong_result = best_.kind == FailureKind::wrong_result;
    for (std::size_t rank = 0; rank < rank_of(step_.relation); ++rank) {
      if ((kCanonical.at(rank) != kRuns) == is_wrong_result && restate_under(kCanonical.at(rank), current))
        return true;
    }
    return false;
  }

  bool restate_under(std::string_view relation, m::Candidate& current) {
    std::vector<std::pair<std::vector<Node>, Node>> sides;
    for (const std::string& sql : experiment_.source) sides.emplace_back(current.set_up(), parse(sql));
    std::vector<Node> prepared = current.set_up();
    for (const std::string& command : experiment_.preparation) prepared.push_back(parse(command));
    if (std::ranges::none_of(prepared, targets::sql::is_shell_command, &Node::text)) {
      for (const std::string& sql : experiment_.follow_up) sides.emplace_back(prepared, parse(sql));
    }
    for (const auto& [set_up, query] : sides) {
      if (!options_.should_stop() && restate_as(relation, set_up, query, current)) return true;
    }
    return false;
  }

  bool restate_as(std::string_view relation, const std::vector<Node>& set_up, const Node& query,
                  m::Candidate& current) {
    std::vector<int> sites;
    m::walk(query, [&](const Node& node) {
      const bool is_site = relation == "through-subquery"
                               ? node.is(Kind::derived) || (node.is(Kind::table) && names_view(node, set_up))
                           : relation == "per-row" ? query.is(Kind::select) && &node == &query[slot::kBody]
                                                   : &node == &query;
      if (is_site) sites.push_back(node.id);
    });
    for (const int site : sites) {
      m::Candidate candidate(set_up, query, site, {});
      if (!fails_under(candidate, relation, relation_named(relation)->variants - 1)) continue;
      current = std::move(candidate);
      return true;
    }
    return false;
  }

  static bool names_view(const Node& table, const std::vector<Node>& set_up) {
    return std::any_of(set_up.begin(), set_up.end(),
                       [&](const Node& statement) { return statement.is(Kind::create_view, table.text); });
  }

  [[nodiscard]] Node parse(const std::string& sql) const {
    return m::parse_statement(sql, database_.syntax()).tree;
  }

  Failure best_;
  Database& database_;
  const m::Dialect& dialect_;
  const ShrinkOptions& options_;
  Step step_;
  Experiment experiment_;
  bool keeps_fault_ = true;
  /// Holds the hashes of the candidates that have been tried in vain.
  std::unordered_set<std::size_t> rejected_;
};

}  // namespace

std::optional<Derivation> derivation_of(const Failure& failure, const m::Syntax& syntax) {
  std::vector<Node> statements = m::parse_script(failure.source, syntax);
  const std::optional<Step> step = failure.steps.size() == 1 ? parse_step(failure.steps[0]) : std::nullopt;
  if (!step || statements.empty()) return std::nullopt;
  Node query = std::move(statements.back());
  statements.pop_back();
  return Derivation{{std::move(statements), std::move(query), step->site, step->arguments}, *step};
}

Failure reduce(const Failure& failure, Database& database, const m::Dialect& dialect,
               const ShrinkOptions& options) {
  std::optional<Derivation> start = derivation_of(failure, database.syntax());
  if (!start) return failure;
  return Reducer(failure, database, dialect, options).run(std::move(start->current), start->step);
}

}  // namespace emifuzz::oracles::sql
