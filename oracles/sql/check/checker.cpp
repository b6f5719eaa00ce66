#include "oracles/sql/check/checker.h"

#include <algorithm>

#include <fmt/format.h>

#include "mutators/sql/meaning/analysis.h"
#include "mutators/sql/scripts/script_file.h"
#include "mutators/sql/scripts/statements.h"
#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/printer.h"
#include "oracles/sql/check/quoted_strings.h"
#include "oracles/sql/load/prepared.h"

namespace emifuzz::oracles::sql {
namespace {

/// This share of a campaign's queries have a follow-up become a source in turn.
constexpr int kCompositionPercent = 20;
/// The queries of a user's file share this many experiments of each relation.
constexpr std::size_t kPlansPerRelation = 240;
constexpr std::size_t kMostPlansPerQuery = 40;
/// In a file with more queries than that, each gets a sample of the relations.
constexpr int kPlansInLongFile = 10;
/// A query with several right results gets this many plans of each relation that may decide a part of it.
constexpr std::size_t kPlansIfOpen = 3;
/// Even the slowest query gets this many plans, besides those that come first.
constexpr std::size_t kLeastFurtherPlans = 3;

/// A query that its file only explains may be one that never ends.
constexpr std::uint64_t kStepsOfExplainedQuery = 1'000'000;
/// A campaign counts the rules of the grammar in one case out of so many. That is enough for their shares.
constexpr std::uint64_t kCasesPerRuleCount = 8;
/// A query is left alone once this many of its checks have run into a limit that is costly to reach.
constexpr int kMostOverlongChecks = 2;

std::string first_line(const std::string& message) { return message.substr(0, message.find('\n')); }

/// Says whether the statement is neither a query, nor a change of rows, nor a definition that emifuzz reads
/// whole. A tree drops the names of constraints.
bool is_utility(const std::string& statement, const m::Syntax& syntax) {
  const std::vector<m::Token> words = m::tokens_of(statement, syntax);
  return !words.empty() && words.front().is_any({"CREATE", "ALTER", "REFRESH", "DO", "CALL", "SET"}) &&
         (std::ranges::any_of(words, [](const m::Token& word) { return word.is("CONSTRAINT"); }) ||
          m::parse_statement(statement, syntax).tree.is(Kind::raw));
}

Node numbered(Node tree) {
  m::number(tree);
  return tree;
}

/// A check of the set-up alone has this for its source.
SourceQuery trivial_query() { return {numbered(m::query(m::core({m::integer(1)})))}; }

Plan plan_of(std::string_view relation) { return {relation_named(relation), {std::string(relation)}}; }

}  // namespace

Report Checker::run(std::span<const m::Piece> pieces) {
  const m::Syntax& syntax = database_.syntax();
  const auto queries =
      std::ranges::count_if(pieces, [&](const m::Piece& piece) { return m::is_query(piece.text, syntax); });
  plans_per_relation_ =
      std::min(kPlansPerRelation / static_cast<std::size_t>(queries + 1), kMostPlansPerQuery);
  for (const m::Piece& piece : pieces) {
    if (report_.refusal) break;
    if (is_sample_ && options_.should_stop && options_.should_stop()) {
      report_.notes.push_back(fmt::format("checked only up to line {}, as it takes long", piece.line));
      return std::move(report_);
    }
    if (m::starts_new_database(piece) && context_.samples == nullptr) {
      check_queries();
      check_integrity();
      database_.replace_set_up({});
      set_up_trees_.clear();
    } else if (piece.type == m::Piece::Type::dot_command && !parameters_.learn(piece.text, syntax)) {
      ++report_.counters["dot-commands-skipped"];
    }
    if (piece.type == m::Piece::Type::statement) take_statement(piece);
  }
  check_queries();
  if (!accepts_a_query_ && !report_.refusal && report_.failures.empty()) report_.refusal = first_rejection_;
  check_integrity();
  // The whole case counts as one check of `runs`, since its statements have been run anyway.
  if (is_sample_ && report_.failures.empty() && !report_.refusal)
    report_.verdicts.push_back({Outcome::holds, kRuns, ""});
  if (!first_refused_.empty() && !report_.refusal)
    report_.notes.push_back(fmt::format("statements that the engine refused: {}, first {}",
                                        report_.counters["statements-refused"], first_refused_));
  for (const auto& [rule, tally] : rules_) {
    report_.counters[fmt::format("rule/{}", rule)] = tally.first;
    if (tally.second > 0) report_.counters[fmt::format("rule/{}.failed", rule)] = tally.second;
  }
  return std::move(report_);
}

void Checker::check_integrity() {
  // A file whose queries were all inconclusive must not pass on its integrity check alone.
  const bool nothing_decided = !is_sample_ && !report_.verdicts.empty() &&
                               std::ranges::count(report_.verdicts, Outcome::inconclusive,
                                                  &Verdict::outcome) == std::ssize(report_.verdicts);
  if (!report_.refusal && !nothing_decided && !samples_user_data_ && !database_.set_up().empty() &&
      std::ranges::count(context_.relations, relation_named(kIntegrity)) > 0) {
    SourceQuery nothing = trivial_query();
    confirmer_.conclude(nothing, plan_of(kIntegrity), run_in_place(integrity_experiment(), database_));
  }
}

void Checker::take_statement(const m::Piece& piece) {
  const m::Syntax& syntax = database_.syntax();
  m::Parsed parsed = m::parse_statement(piece.text, syntax);
  if (parsed.too_deep) {
    report_.refusal = fmt::format("{}:{}: the statement nests more than {} levels deep", case_.name,
                                  piece.line, m::kMaxNesting);
    return;
  }
  if (piece.may_fail) lines_that_may_fail_.insert(piece.line);
  m::Hazard why_only_run;
  if (parsed.tree.is(Kind::select)) {
    // A dump changes settings and sequences by queries, and the later statements rely on that.
    const bool sets_up =
        !is_sample_ && !context_.dialect.function_catalog().writing_call_in(piece.text, syntax).empty();
    const std::string writer =
        is_sample_ ? "" : database_.catalog().functions().writing_call_in(piece.text, syntax);
    if (!sets_up && writer.empty()) return add_source(piece, std::move(parsed.tree));
    if (!writer.empty()) why_only_run = {m::kWriting, writer};
  } else if (m::is_query(piece.text, syntax)) {
    if (add_inner_source(piece)) return;
    const bool writes = !m::only_reads(m::without_explain(piece.text, syntax), syntax);
    why_only_run = writes ? m::Hazard{"it makes or explains a change, or executes what emifuzz cannot follow"}
                          : m::Hazard{"its syntax is beyond the parser", parsed.stop};
  }
  check_queries();
  if (!report_.refusal) run_statement(piece, parsed.tree, why_only_run);
  set_up_trees_.push_back(std::move(parsed.tree));
}

bool Checker::add_inner_source(const m::Piece& piece) {
  const std::string_view inner = m::without_explain(piece.text, database_.syntax());
  const bool is_explained = inner.size() != piece.text.size();
  Node query =
      m::parse_statement(query_executed_by(inner, database_).value_or(std::string(inner)), database_.syntax())
          .tree;
  if (!query.is(Kind::select) || (is_explained && !database_.query(std::string(piece.text)).ok()))
    return false;
  add_source({piece.type, inner, piece.line}, std::move(query));
  sources_.back().is_explained = is_explained;
  if (is_explained) sources_.back().most_steps = kStepsOfExplainedQuery;
  accepts_a_query_ |= is_explained;
  return true;
}

void Checker::count_statement(const Node& tree, int line, const Result& result, bool is_query) {
  const bool failed = result.status == Status::rejected || result.status == Status::failed;
  ++report_.counters["statements"];
  report_.counters["statements.failed"] += failed ? 1 : 0;
  const bool counts_rules = !is_sample_ || options_.seed % kCasesPerRuleCount == 0;
  for (const std::string_view rule :
       counts_rules ? m::constructs_in(tree, database_.language()) : std::vector<std::string_view>()) {
    ++rules_[rule].first;
    rules_[rule].second += failed ? 1 : 0;
  }
  accepts_a_query_ |= is_query && result.status != Status::rejected;
  if (!failed) return;
  const std::string rejection = fmt::format("{}:{}: {}", case_.name, line, first_line(result.message));
  if ((!is_query || may_fail(line)) && !is_sample_ && ++report_.counters["statements-refused"] == 1)
    first_refused_ = rejection;
  if (result.status != Status::rejected) return;
  if (is_query && !first_rejection_) first_rejection_ = rejected_table_.value_or(rejection);
  if (is_sample_ && tree.is(Kind::create_table) && !rejected_table_) rejected_table_ = rejection;
  if (!is_sample_ && !report_.refusal && !may_fail(line))
    report_.refusal = rejection + "; --keep-going passes over such a statement";
}

void Checker::add_source(const m::Piece& piece, Node query) {
  resolve_quoted_strings(query, piece.text, database_);
  std::string unbound = m::spell(query, database_.syntax());
  const bool has_parameters = m::contains(query, Kind::parameter);
  if (has_parameters) parameters_.bind(query, database_);
  std::string sql = has_parameters ? m::spell(query, database_.syntax()) : unbound;
  sources_.push_back({.query = std::move(query),
                      .sql = std::move(sql),
                      .line = piece.line,
                      .written = piece.text,
                      .unbound = std::move(unbound)});
}

void Checker::run_statement(const m::Piece& piece, const Node& tree, const m::Hazard& why_only_run) {
  const std::string statement(piece.text);
  const bool is_query = !why_only_run.empty();
  const Result result = !tree.is(Kind::select) && m::only_reads(statement, database_.syntax())
                            ? database_.query(statement)
                            : database_.extend(statement);
  count_statement(tree, piece.line, result, is_query);
  SourceQuery source = trivial_query();
  source.line = piece.line;
  source.written = piece.text;
  if (result.engine_at_fault() || (is_query && !result.ok())) {
    conclude_error(source, statement, result);
  } else if (is_query) {
    source.why_undecided = why_only_run.text();
  }
  if (is_query) count_query(source);
}

void Checker::conclude_error(SourceQuery& source, const std::string& statement, const Result& result) {
  const bool may_be_bad_input =
      result.status == Status::internal_error && context_.dialect.has(Capability::loose_internal_errors) &&
      (context_.dialect.function_catalog().has_unmodelled_call(statement, database_.language()) ||
       is_utility(statement, database_.syntax()));
  const Observation seen = observe_error(may_be_bad_input ? Result{Status::failed} : result);
  source.is_passed_over = (result.status <= Status::failed || may_be_bad_input) && may_fail(source.line) &&
                          !source.is_explained && statement == source.written;
  if (!seen.failed())
    return confirmer_.add_verdict(source, {seen.outcome, kRuns, seen.reason}, first_line(result.message));
  if (statement == source.sql) return confirmer_.conclude(source, plan_of(kRuns), seen);
  // Only this very text is known to fail, so it joins the set-up of a query that does nothing.
  SourceQuery nothing = trivial_query();
  confirmer_.conclude(nothing, plan_of(kRuns), seen, {&statement, 1});
  source.is_decided = nothing.is_decided;
  source.why_undecided = nothing.why_undecided;
}

void Checker::check_queries() {
  if (sources_.empty()) return;
  // A second check of the case must draw the same steps, whether or not its process has listed the engine's
  // functions.
  m::Policy policy = m::Policy::draw(random_, context_.dialect);
  policy.listed_functions = 0;
  m::Generator generator(random_, context_.dialect, database_.catalog(), std::move(policy),
                         context_.samples != nullptr
                             ? m::ValuePool::of(*context_.samples, database_.catalog(), random_)
                             : m::ValuePool::of(set_up_trees_, database_.language(), random_));
  Planner planner(context_.relations, context_.emphasis, generator);
  Screener screener(confirmer_, /*tries_other_rows=*/is_sample_ && !samples_user_data_);
  // NOLINTNEXTLINE(modernize-loop-convert): checking a source may add others.
  for (std::size_t next = 0; next < sources_.size(); ++next) {
    if (report_.refusal) {
      sources_[next].why_undecided = "an earlier statement was refused";
      continue;
    }
    if (is_sample_ && overlong_queries_ >= database_.work_limits().overlong_queries_per_case) break;
    if (options_.on_progress && sources_[next].line != 0) options_.on_progress(sources_[next].line);
    if (options_.should_stop && options_.should_stop()) {
      sources_[next].why_undecided = "the time was used up";
      continue;
    }
    check_query(sources_[next], screener, planner, generator);
    overlong_queries_ += static_cast<int>(sources_[next].overlong_checks > 0 ||
                                          sources_[next].why_undecided.starts_with(kPastLimit));
    // On a large database, results are not worth keeping for long.
    if (options_.effort == Effort::exhaustive) screener.bound_memory();
  }
  screener.finish(generator);
  database_.limit_queries(UINT64_MAX);
  for (const SourceQuery& source : sources_)
    if (source.line != 0) count_query(source);
  sources_.clear();
  memory_.clear();
}

void Checker::count_query(const SourceQuery& source) {
  if (options_.effort != Effort::exhaustive || source.is_passed_over) return;
  if (source.is_decided) {
    ++report_.checked;
    if (!source.own_hazard.empty()) ++report_.counters["queries-checked-in-part"];
  } else {
    const bool is_open = !source.own_hazard.empty() && !source.knows_why;
    report_.unchecked.push_back(
        {source.line, m::excerpt(source.written), is_open ? source.own_hazard.text() : source.why_undecided});
  }
}

bool Checker::run_as_written(SourceQuery& source, const m::Hazard& hazard, Screener& screener) {
  const std::string text(source.written);
  const Result& written = screener.result_of(text);
  // An engine may refuse a parameter that has no value. It must then take the query with the values that it
  // got.
  const bool has_parameters = source.unbound != source.sql && !written.engine_at_fault();
  if (!source.is_explained)
    count_statement(source.query, source.line,
                    has_parameters && !written.ok() ? screener.result_of(source.sql) : written,
                    /*is_query=*/true);
  if (!written.ok() && !has_parameters) {
    // A failure of the tree can be reduced further than one of the text.
    const bool tree_fails =
        written.engine_at_fault() && screener.result_of(source.sql).status == written.status;
    conclude_error(source, tree_fails ? source.sql : text, written);
    return false;
  }
  if (options_.effort == Effort::as_written) return true;
  ++report_.counters["source-queries"];
  report_.counters["source-queries.empty"] += written.rows.empty() ? 1 : 0;
  if (!hazard.empty() || !written.ok() || text == source.unbound) return true;
  const Result& printed = screener.result_of(source.unbound);
  source.differs_from_text = printed.ok() && !meets(Expectation::equal, written.rows, printed.rows);
  source.is_unprintable = printed.status == Status::rejected || printed.status == Status::failed;
  if (source.is_unprintable) {
    confirmer_.add_verdict(source, {Outcome::inconclusive, kRuns, std::string(kMisprinted)},
                           first_line(printed.message));
    if (++report_.counters["queries-misprinted"] == 1)
      report_.notes.push_back(fmt::format(
          "line {} is checked only as it is written, since the engine refuses it as emifuzz prints it: {}",
          source.line, first_line(printed.message)));
  }
  return true;
}

void Checker::check_query(SourceQuery& source, Screener& screener, Planner& planner,
                          m::Generator& generator) {
  database_.limit_queries(
      samples_user_data_
          ? database_.work_limits().on_user_data
          : std::min(source.most_steps, is_sample_ ? database_.work_limits().generated : UINT64_MAX));
  const m::Analysis analysis(source.query, database_.catalog());
  const m::Hazard hazard = context_.dialect.hazard_in(analysis);
  if (source.line != 0 && !run_as_written(source, hazard, screener)) return;
  // A user who selects only relations of validity asks for no more than that each query runs.
  const auto is_drawn = [](const Relation* relation) {
    return relation->weight > 0 || relation->info.is_opt_in;
  };
  const bool only_runs = options_.effort == Effort::as_written ||
                         (!context_.relations.empty() && std::ranges::none_of(context_.relations, is_drawn));
  // A query with a hazard may have side effects, and so runs only once.
  const bool has_run = source.line != 0 && source.unbound == source.sql &&
                       (only_runs || !hazard.empty() || source.is_unprintable);
  const Result& result = screener.result_of(has_run ? std::string(source.written) : source.sql);
  if (!result.ok()) return conclude_error(source, source.sql, result);
  if (only_runs) {
    const auto is_runs = [](const Relation* relation) { return relation->info.name == kRuns; };
    if (options_.effort == Effort::as_written || std::ranges::any_of(context_.relations, is_runs))
      confirmer_.add_verdict(source, {Outcome::holds, kRuns, ""});
    return;
  }
  if (!hazard.empty())
    return confirmer_.add_verdict(source, {Outcome::inconclusive, kRuns, std::string(hazard.reason)},
                                  hazard.culprit);
  source.most_steps = std::min(
      database_.work_limits().for_follow_up(result.steps),
      samples_user_data_ ? kFollowUpStepsOnUserData * database_.work_limits().on_user_data : UINT64_MAX);
  database_.limit_queries(source.most_steps);
  if (is_sample_ && context_.reads_plans && source.line != 0)
    std::ranges::copy(database_.plan_features(source.sql), std::back_inserter(report_.features));
  if (!result.rows.empty() && !result.rows.front().empty()) {
    constexpr std::size_t kLongestLiteral = 40;
    const std::string value = literal_of(random_.pick(random_.pick(result.rows)));
    if (value.size() <= kLongestLiteral && database_.language().types.model == m::TypeModel::affinities &&
        !value.starts_with("CAST"))
      generator.values().add(seen_values_.emplace_back(value));
  }

  const auto ask = [&](const std::string& question) {
    const Result& answer = screener.result_of(question);
    return answer.ok() ? std::optional(answer.rows) : std::nullopt;
  };
  const Subject subject{source.query,           source.sql,       analysis,
                        database_.catalog(),    context_.dialect, ask,
                        context_.configuration, &memory_,         source.other_words()};
  for (Plan& each : plan(subject, source, result, planner)) {
    if (source.failed || source.overlong_checks >= kMostOverlongChecks ||
        (options_.should_stop && source.is_decided && options_.should_stop()))
      break;
    if (scripts_ != nullptr)
      scripts_->push_back(script_of(each.experiment, each.step.relation, database_.set_up()));
    screener.screen(source, std::move(each));
  }
}

std::vector<Plan> Checker::plan(const Subject& subject, SourceQuery& source, const Result& result,
                                Planner& planner) {
  if (is_sample_) {
    std::vector<Plan> plans =
        planner.sample(subject, database_.work_limits().plans_per_query - (result.rows.empty() ? 1 : 0));
    derive_sources(source, subject.analysis, plans);
    return plans;
  }
  std::vector<Plan> plans;
  if (source.line != 0) {
    confirmer_.find_hazards(source);
    plans = source.own_hazard.empty() ? planner.survey(subject, 1, kFirstIfDecided)
                                      : planner.survey(subject, kPlansIfOpen, kFirstIfOpen);
  }
  const std::size_t first_ones = plans.size();
  const std::size_t affordable =
      std::max(first_ones + kLeastFurtherPlans, database_.work_limits().per_query / (result.steps + 1));
  std::vector<Plan> more = options_.variants ? planner.sample(subject, static_cast<int>(*options_.variants))
                           : plans_per_relation_ == 0
                               ? planner.sample(subject, kPlansInLongFile)
                               : planner.survey(subject, source.line != 0 ? plans_per_relation_ : 1);
  if (more.size() > affordable) random_.shuffle(more);
  for (Plan& each : more) {
    const auto first = plans.begin();
    if (std::ranges::count(first, first + static_cast<std::ptrdiff_t>(first_ones), each.experiment,
                           &Plan::experiment) == 0)
      plans.push_back(std::move(each));
  }
  // A user asks whether their own queries differ between two releases.
  if (source.line == 0)
    std::erase_if(plans, [](const Plan& each) { return each.relation->info.name == kBaselineRelation; });
  if (source.is_unprintable)
    std::erase_if(plans,
                  [](const Plan& each) { return each.relation->understanding != Understanding::text; });
  plans.resize(std::min({plans.size(), affordable, options_.variants.value_or(SIZE_MAX)}));
  // The follow-ups of a follow-up would exceed the number that was asked for, or that can be afforded.
  if (!options_.variants && plans.size() < affordable) derive_sources(source, subject.analysis, plans);
  return plans;
}

/// Makes sources of some follow-ups. Each link is checked by itself, so a failure needs only its last step.
void Checker::derive_sources(const SourceQuery& source, const m::Analysis& analysis,
                             const std::vector<Plan>& plans) {
  if (source.depth >= context_.depth || plans.empty()) return;
  const auto add = [&](Node query) {
    std::string sql = m::spell(query, database_.syntax());
    if (query.is(Kind::select))
      sources_.push_back({.query = numbered(std::move(query)),
                          .sql = std::move(sql),
                          .depth = source.depth + 1,
                          .most_steps = source.most_steps});
  };
  const bool has_time = options_.effort == Effort::exhaustive && plans_per_relation_ > 1;
  for (int count = has_time ? 2 : static_cast<int>(random_.percent(kCompositionPercent)); count > 0;
       --count) {
    const Experiment& experiment = random_.pick(plans).experiment;
    if (experiment.preparation.empty())
      add(m::parse_statement(random_.pick(experiment.follow_up), database_.syntax()).tree);
  }
  if (!has_time || source.line == 0) return;
  // Many relations apply only to an outermost query, so each subquery that can stand alone gets to be one.
  for (const m::Site& site : analysis.sites()) {
    if (site.node->is(Kind::select) && site.parent != nullptr && !analysis.is_correlated(*site.node) &&
        !m::contains(source.query, Kind::with))
      add(*site.node);
  }
}

}  // namespace emifuzz::oracles::sql
