#include "oracles/sql/check/checker.h"

#include <algorithm>

#include <fmt/core.h>

#include "mutators/sql/meaning/constructs.h"
#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/printer.h"
#include "mutators/sql/transform/standard.h"
#include "oracles/sql/diagnose/diagnose.h"
#include "oracles/sql/reduce/thinning.h"

namespace emifuzz::oracles::sql {
namespace {

/// In a campaign: the experiments on each source query, besides those that share a preparation, and how often
/// one of their follow-ups becomes a source in turn.
constexpr int kPlansPerQuery = 4;
/// A query without rows can only show a bug that adds some.
constexpr int kPlansPerEmptyQuery = 3;
constexpr int kCompositionPercent = 20;
/// For a user's file: the experiments of one relation, shared out among the queries.
constexpr std::size_t kPlansPerRelation = 240;
constexpr std::size_t kMostPlansPerQuery = 40;
/// Where the queries are more than that, each gets a sample of the relations.
constexpr int kPlansInLongFile = 10;
/// A follow-up that hides a join's conditions may take millions of times as long as its source. So on real
/// data it gets only a multiple of the source's steps, and a generated source only so many.
constexpr std::uint64_t kStepsPerSourceStep = 30;
constexpr std::uint64_t kLeastSteps = 200'000;
constexpr std::uint64_t kSourceStepsOnUserData = 500'000;
constexpr std::uint64_t kMostStepsOnUserData = 3'000'000;
/// A campaign counts the rules of the grammar in one case out of so many. That is enough for their shares.
constexpr std::uint64_t kCasesPerRuleCount = 8;
constexpr std::size_t kMostFailures = 20;
/// After so many of its checks have run into a limit that is not the least, a query is left alone.
constexpr int kMostOverlongChecks = 2;

bool only_reads(std::string_view statement) {
  const m::Token verb = m::Lexer(statement).next();
  return verb.is("SELECT") || verb.is("VALUES") || verb.is("EXPLAIN");
}

Node numbered(Node tree) {
  m::number(tree);
  return tree;
}

Node trivial_query() { return numbered(m::query(m::core({m::integer(1)}))); }

}  // namespace

Checker::Checker(const CheckContext& context, Database& database, const Case& source,
                 const CheckOptions& options)
    : context_(context),
      database_(database),
      case_(source),
      effort_(options.effort),
      on_progress_(options.on_progress),
      should_stop_(options.should_stop),
      variants_(options.variants),
      random_(options.seed),
      counts_rules_(effort_ != Effort::sample || options.seed % kCasesPerRuleCount == 0) {}

Report Checker::run(std::span<const m::Piece> pieces) {
  const auto queries = std::count_if(pieces.begin(), pieces.end(),
                                     [](const m::Piece& piece) { return only_reads(piece.text); });
  plans_per_relation_ =
      std::min(kPlansPerRelation / static_cast<std::size_t>(queries + 1), kMostPlansPerQuery);
  for (const m::Piece& piece : pieces) {
    if (report_.refusal) break;
    if (piece.type == m::Piece::Type::dot_command && !parameters_.learn(piece.text))
      ++report_.counters["dot-commands-skipped"];
    if (piece.type != m::Piece::Type::statement) continue;
    m::Parsed parsed = m::parse_statement(piece.text);
    if (parsed.too_deep) {
      report_.refusal = fmt::format("{}:{}: the statement nests more than {} levels deep", case_.name,
                                    piece.line, m::kMaxNesting);
    } else if (parsed.tree.is(Kind::select)) {
      parameters_.bind(parsed.tree, database_);
      std::string sql = m::print(parsed.tree);
      sources_.push_back({.query = std::move(parsed.tree),
                          .sql = std::move(sql),
                          .line = piece.line,
                          .written = piece.text});
    } else {
      check_queries();
      run_statement(piece, parsed.tree);
      if (only_reads(piece.text)) count_query(false, "its syntax is beyond the parser");
      set_up_trees_.push_back(std::move(parsed.tree));
    }
  }
  check_queries();
  // A sound database must not make a file pass of whose queries nothing could be said.
  const auto is_inconclusive = [](const Verdict& verdict) {
    return verdict.outcome == Outcome::inconclusive;
  };
  const bool nothing_decided = effort_ != Effort::sample && !report_.verdicts.empty() &&
                               std::all_of(report_.verdicts.begin(), report_.verdicts.end(), is_inconclusive);
  if (!report_.refusal && !nothing_decided && !samples_user_data()) check_integrity();
  // One check for the whole case, as its statements have been run anyway.
  if (effort_ == Effort::sample && report_.failures.empty())
    report_.verdicts.push_back({Outcome::holds, kRuns, ""});
  for (const auto& [rule, tally] : rules_) {
    report_.counters[fmt::format("rule/{}", rule)] = tally.first;
    if (tally.second > 0) report_.counters[fmt::format("rule/{}.failed", rule)] = tally.second;
  }
  return std::move(report_);
}

void Checker::account(const Node& tree, int line, const Result& result) {
  const bool failed = result.status == Status::rejected || result.status == Status::failed;
  ++report_.counters["statements"];
  report_.counters["statements.failed"] += failed ? 1 : 0;
  for (const std::string_view rule :
       counts_rules_ ? m::constructs_in(tree) : std::vector<std::string_view>()) {
    ++rules_[rule].first;
    rules_[rule].second += failed ? 1 : 0;
  }
  if (result.status == Status::rejected && effort_ != Effort::sample && !report_.refusal) {
    report_.refusal =
        fmt::format("{}:{}: {}", case_.name, line, result.message.substr(0, result.message.find('\n')));
  }
}

void Checker::run_statement(const m::Piece& piece, const Node& tree) {
  const std::string statement(piece.text);
  const Result result = only_reads(statement) ? database_.query(statement) : database_.extend(statement);
  account(tree, piece.line, result);
  if (!result.engine_at_fault()) return;
  Source nothing{trivial_query()};
  conclude_after({&statement, 1}, nothing, *relation_named(kRuns), {std::string(kRuns)},
                 observe_error(result));
}

const Result& Checker::result_of(const std::string& sql) {
  const auto [entry, is_new] = results_.try_emplace(sql);
  if (is_new) entry->second = database_.query(sql);
  return entry->second;
}

std::vector<const Result*> Checker::results_of(const std::vector<std::string>& side) {
  std::vector<const Result*> results;
  for (const std::string& sql : side) results.push_back(&result_of(sql));
  return results;
}

void Checker::check_queries() {
  if (sources_.empty()) return;
  m::Generator generator(
      random_, context_.dialect, database_.catalog(), m::Policy::draw(random_, context_.dialect),
      context_.samples != nullptr ? m::ValuePool::of(*context_.samples, database_.catalog(), random_)
                                  : m::ValuePool::of(set_up_trees_, random_));
  Planner planner(context_.relations, context_.emphasis, generator);
  // The other engines plan with the rows in view, and so cannot keep a query compiled.
  const bool changes_rows = effort_ == Effort::sample && !samples_user_data() && !context_.dialect.is_typed();
  if (changes_rows) database_.query(std::string(targets::sql::command::kKeepQueries));
  // NOLINTNEXTLINE(modernize-loop-convert): checking a source may add others.
  for (std::size_t next = 0; next < sources_.size() && !report_.refusal; ++next) {
    if (on_progress_ && sources_[next].line != 0) on_progress_(sources_[next].line);
    if (should_stop_ && should_stop_()) {
      sources_[next].obstacle = "the time was used up";
      continue;
    }
    check_query(sources_[next], planner, generator);
    // On a large database, results are not worth keeping for long.
    if (effort_ == Effort::exhaustive &&
        (deferred_.size() > kPlansPerRelation || results_.size() > 10 * kPlansPerRelation)) {
      run_deferred();
      results_.clear();
    }
  }
  if (changes_rows) {
    run_on_other_rows(generator);
    database_.query(std::string(targets::sql::command::kDropQueries));
  }
  run_deferred();
  database_.limit_queries(UINT64_MAX);
  for (const Source& source : sources_)
    if (source.line != 0) count_query(source.is_decided, source.obstacle);
  repeatable_.clear();
  sources_.clear();
  results_.clear();
  memory_.clear();
}

void Checker::count_query(bool is_decided, std::string_view obstacle) {
  if (effort_ != Effort::exhaustive) return;
  ++report_.counters["queries"];
  if (!is_decided) ++report_.counters[fmt::format("only run/{}", obstacle)];
}

void Checker::check_query(Source& source, Planner& planner, m::Generator& generator) {
  database_.limit_queries(samples_user_data() ? kSourceStepsOnUserData : source.most_steps);
  const Result& result = result_of(source.sql);
  // Whether it is valid goes by the user's text: printing changes quotes, and with them what an unknown name
  // means.
  if (source.line != 0)
    account(source.query, source.line,
            source.written == source.sql ? result : result_of(std::string(source.written)));
  if (!result.ok() || effort_ == Effort::as_written) {
    conclude(source, *relation_named(kRuns), {std::string(kRuns)},
             result.ok() ? Observation() : observe_error(result));
    return;
  }
  if (source.line != 0) {
    ++report_.counters["source-queries"];
    report_.counters["source-queries.empty"] += result.rows.empty() ? 1 : 0;
  }
  source.most_steps = std::min(kLeastSteps + kStepsPerSourceStep * result.steps,
                               samples_user_data() ? kMostStepsOnUserData : UINT64_MAX);
  database_.limit_queries(source.most_steps);
  const m::Analysis analysis(source.query, database_.catalog());
  if (const std::string_view hazard = analysis.footprint().hazard; !hazard.empty()) {
    add_verdict(source, {Outcome::inconclusive, kRuns, std::string(hazard)});
    return;
  }
  if (effort_ == Effort::sample && context_.reads_plans && source.line != 0) {
    for (const Row& row :
         database_.query(std::string(targets::sql::command::kPlanFeatures) + source.sql).rows) {
      for (const Value& feature : row)
        report_.features.push_back(static_cast<std::uint32_t>(std::get<std::int64_t>(feature)));
    }
  }
  if (!result.rows.empty()) {
    constexpr std::size_t kLongestLiteral = 40;
    const std::string value = literal_of(random_.pick(random_.pick(result.rows)));
    if (value.size() <= kLongestLiteral && !context_.dialect.is_typed() && !value.starts_with("CAST"))
      generator.values().add(seen_values_.emplace_back(value));
  }

  const auto ask = [this](const std::string& question) {
    const Result& answer = result_of(m::spelled_in(context_.dialect.language(), question));
    return answer.ok() ? std::optional(answer.rows) : std::nullopt;
  };
  const Subject subject{source.query,           source.sql,       analysis,
                        database_.catalog(),    context_.dialect, ask,
                        context_.configuration, &memory_};
  std::vector<Plan> plans =
      variants_ ? planner.sample(subject, static_cast<int>(*variants_))
      : effort_ == Effort::sample
          ? planner.sample(subject, result.rows.empty() ? kPlansPerEmptyQuery : kPlansPerQuery)
      : plans_per_relation_ == 0 ? planner.sample(subject, kPlansInLongFile)
                                 : planner.survey(subject, source.line != 0 ? plans_per_relation_ : 1);
  if (variants_ && plans.size() > *variants_)
    plans.erase(plans.begin() + static_cast<std::ptrdiff_t>(*variants_), plans.end());
  // The follow-ups of a follow-up would come on top of the number that was asked for.
  if (!variants_) derive_sources(source, analysis, plans);
  for (Plan& plan : plans) {
    if (source.failed || source.overlong_checks == kMostOverlongChecks ||
        (should_stop_ && source.is_decided && should_stop_()))
      break;
    const Experiment& experiment = plan.experiment;
    if (scripts_ != nullptr)
      scripts_->push_back(script_of(experiment, plan.step.relation, database_.set_up()));
    // Also for a deferred plan: no source may run after a preparation, which can leave traces in the planner.
    const std::vector<const Result*> of_source = results_of(experiment.source);
    if (experiment.expect == Expectation::similar_time) {
      conclude(source, *plan.relation, plan.step, run_in_place(experiment, database_));
    } else if (experiment.preparation.empty()) {
      conclude(source, *plan.relation, plan.step,
               observe(experiment.expect, of_source, {}, results_of(experiment.follow_up)));
      if (effort_ == Effort::sample && !plan.relation->rests_on_rows &&
          report_.verdicts.back().outcome == Outcome::holds)
        repeatable_.push_back({&source, std::move(plan)});
    } else {
      deferred_.push_back({&source, std::move(plan)});
    }
  }
}

/// Composition: a follow-up becomes a source. Each link is checked by itself, so a failure needs only its
/// last step.
void Checker::derive_sources(const Source& source, const m::Analysis& analysis,
                             const std::vector<Plan>& plans) {
  if (source.depth >= context_.depth || plans.empty()) return;
  const auto add = [&](Node query) {
    std::string sql = m::print(query);
    if (query.is(Kind::select))
      sources_.push_back({.query = numbered(std::move(query)),
                          .sql = std::move(sql),
                          .depth = source.depth + 1,
                          .most_steps = source.most_steps});
  };
  const bool has_time = effort_ == Effort::exhaustive && plans_per_relation_ > 1;
  for (int count = has_time ? 2 : static_cast<int>(random_.percent(kCompositionPercent)); count > 0;
       --count) {
    const Experiment& experiment = random_.pick(plans).experiment;
    if (experiment.preparation.empty()) add(m::parse_statement(random_.pick(experiment.follow_up)).tree);
  }
  if (!has_time || source.line == 0) return;
  // Many relations apply only to an outermost query, so each subquery that can stand alone gets to be one.
  for (const m::Site& site : analysis.sites()) {
    if (site.node->is(Kind::select) && site.parent != nullptr && !analysis.is_correlated(*site.node) &&
        !m::contains(source.query, Kind::with))
      add(*site.node);
  }
}

void Checker::conclude_after(std::span<const std::string> more, Source& source, const Relation& relation,
                             const Step& step, const Observation& screened) {
  if (!screened.failed()) return conclude(source, relation, step, screened);
  const std::vector<std::string> before = database_.set_up();
  std::vector<std::string> including = before;
  including.insert(including.end(), more.begin(), more.end());
  database_.replace_set_up(std::move(including));
  conclude(source, relation, step, screened);
  database_.replace_set_up(before);
}

void Checker::check_integrity() {
  const Relation& integrity = *relation_named(kIntegrity);
  const bool selected =
      std::find(context_.relations.begin(), context_.relations.end(), &integrity) != context_.relations.end();
  if (!selected || database_.set_up().empty()) return;
  Source nothing{trivial_query()};
  conclude(nothing, integrity, {std::string(kIntegrity)}, run_in_place(integrity_experiment(), database_));
}

void Checker::conclude(Source& source, const Relation& relation, const Step& step,
                       const Observation& screened) {
  const bool is_cheap = effort_ != Effort::sample && source.most_steps < 5 * kLeastSteps;
  source.overlong_checks += static_cast<int>(screened.reason == kPastLimit && !is_cheap);
  if (!screened.failed()) return add_verdict(source, {screened.outcome, relation.info.name, screened.reason});
  // The probes of the premises run without optimisations, and may take much longer than the sides.
  database_.limit_queries(samples_user_data() ? 10 * kMostStepsOnUserData : UINT64_MAX);
  Ruling ruling = judge(source.query, step, database_, context_.dialect);
  if (!ruling.seen.failed())
    return add_verdict(
        source, {Outcome::inconclusive, relation.info.name,
                 ruling.seen.outcome == Outcome::holds ? std::string(kOnlyAfterOthers) : ruling.seen.reason});
  add_verdict(source, {ruling.seen.outcome, relation.info.name, ""});
  source.failed = true;
  if (report_.failures.size() < (samples_user_data() ? 1 : kMostFailures))
    add_failure(source, step, std::move(ruling));
}

void Checker::add_verdict(Source& source, Verdict verdict) {
  if (verdict.outcome == Outcome::inconclusive) source.obstacle = verdict.reason;
  source.is_decided |= verdict.outcome != Outcome::inconclusive;
  report_.verdicts.push_back(std::move(verdict));
}

void Checker::add_failure(const Source& source, const Step& step, Ruling ruling) {
  Database database = database_.scratch();
  SetUp set_up = database_.set_up();
  if (is_bulky(set_up) && ruling.seen.kind != FailureKind::hang) {
    set_up = thinned(std::move(set_up), [&](const SetUp& fewer) {
      database.replace_set_up(fewer);
      Ruling again = judge(source.query, step, database, context_.dialect);
      if (!again.seen.failed() || again.seen.kind != ruling.seen.kind) return false;
      ruling = std::move(again);
      return true;
    });
  }
  Failure failure = failure_from(ruling, set_up, source.query, step);
  database.replace_set_up(std::move(set_up));
  if (failure.signature.empty()) failure.signature = cheap_signature(ruling, source.query, database);
  if (std::ranges::count(report_.failures, failure.signature, &Failure::signature) == 0)
    report_.failures.push_back(std::move(failure));
}

}  // namespace emifuzz::oracles::sql
