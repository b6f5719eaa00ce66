#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "mutators/sql/scripts/script_file.h"
#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/split.h"
#include "oracles/sql/load/configurations.h"
#include "oracles/sql/reduce/reducer.h"
#include "oracles/sql/setup.h"

namespace emifuzz::oracles::sql {
namespace {

constexpr std::size_t kRememberedValues = 64;

const targets::sql::Limits& limits_for(Effort effort) {
  return effort == Effort::sample ? kCampaignLimits : kPatientLimits;
}

std::optional<std::string> unreadable(const Case& source) {
  if (source.text.size() > m::kLargestScript)
    return fmt::format("{}: larger than the limit of {} MiB", source.name, m::kLargestScript >> 20);
  if (source.text.starts_with("SQLite format 3"))
    return fmt::format("{}: a database file, not SQL; name it with --db", source.name);
  const std::size_t zero = source.text.find('\0');
  if (zero == std::string::npos) return std::nullopt;
  const std::string_view before = std::string_view(source.text).substr(0, zero);
  return fmt::format("{}:{}: a zero byte, which SQL text cannot hold", source.name,
                     1 + std::count(before.begin(), before.end(), '\n'));
}

/// Counts and describes what became of a file's queries, and refuses a file that would pass without any.
void sum_up_queries(Report& report, const Case& source) {
  const std::size_t queries = report.checked + report.unchecked.size();
  if (report.checked == 0 && report.failures.empty() && !report.refusal) {
    report.refusal = queries == 0 ? fmt::format("{}: it holds no query", source.name)
                                  : fmt::format("{}: no check could be decided: {}", source.name,
                                                report.unchecked.front().cause);
  }
  report.counters["queries"] = queries;
  report.counters["queries-checked"] = report.checked;
  if (queries == 0) return;
  report.summary = fmt::format("queries that went through a relation: {} of {}\n",
                               fmt::group_digits(report.checked), fmt::group_digits(queries));
  if (const auto in_part = report.counters.find("queries-checked-in-part"); in_part != report.counters.end())
    report.summary +=
        fmt::format("{} of those may have several right results, so a part or a variant was compared\n",
                    fmt::group_digits(in_part->second));
  if (const auto empty = report.counters.find("source-queries.empty");
      empty != report.counters.end() && empty->second > 0)
    report.summary += fmt::format("queries that returned no row, and so can show little: {}\n",
                                  fmt::group_digits(empty->second));
  // A cause is a fixed phrase, and then the culprit.
  std::map<std::string, std::uint64_t> reasons;
  for (const Unchecked& query : report.unchecked) ++reasons[query.cause.substr(0, query.cause.find(": "))];
  for (const auto& [reason, count] : reasons) {
    report.counters["only run/" + reason] = count;
    report.summary += fmt::format("{} only ran: {}\n", fmt::group_digits(count), reason);
  }
}

/// Of two checks of one file, a query counts as checked if it was in either.
void join_queries(Report& later, const Report& earlier) {
  std::vector<Unchecked> unchecked = earlier.unchecked;
  if (!later.refusal) {
    std::erase_if(unchecked, [&](const Unchecked& query) {
      return std::ranges::none_of(later.unchecked, [&](const Unchecked& again) {
        return again.line == query.line && again.name == query.name;
      });
    });
  }
  later.checked = earlier.checked + earlier.unchecked.size() - unchecked.size();
  later.unchecked = std::move(unchecked);
}

class SqlChecker final : public CaseChecker {
 public:
  SqlChecker(std::shared_ptr<Setup> setup, const DomainOptions& options) : setup_(std::move(setup)) {
    if (Database database = setup_->empty_database(kCampaignLimits); options.strength > 0 && !options.spec)
      configurations_ = configurations_for(options, database);
  }

  Report check(const Case& source, const CheckOptions& options) override {
    Report report = setup_->measure([&] { return check_case(source, options, nullptr); });
    if (options.effort == Effort::exhaustive) sum_up_queries(report, source);
    if (options.effort == Effort::exhaustive && setup_->data.refused > 0)
      report.notes.push_back(fmt::format("statements of --db that the engine refused: {}, first {}",
                                         setup_->data.refused, setup_->data.first_refused));
    if (options.effort == Effort::exhaustive && setup_->baseline) reduce_differences(report, options);
    return report;
  }

  Variants variants(const Case& source, std::size_t count, std::uint64_t seed) override {
    std::vector<Script> scripts;
    Variants made{check_case(source, {Effort::exhaustive, seed}, &scripts).refusal};
    mutators::Random random(seed);
    random.shuffle(scripts);
    scripts.resize(std::min(count, scripts.size()));
    for (const Script& script : scripts) made.variants.push_back({script.relation, print(script)});
    return made;
  }

  std::string coverage() override { return std::string(name_of(setup_->method)); }

  std::string watched_file() override {
    return setup_->method == targets::coverage::Method::breakpoints ? setup_->release.watched_library : "";
  }

  [[nodiscard]] const Configurations* configurations() const override {
    return configurations_ ? &*configurations_ : nullptr;
  }

 private:
  /// A difference between releases may be meant, so the user needs to see its cause without a further
  /// command.
  void reduce_differences(Report& report, const CheckOptions& options) {
    report.notes.push_back(fmt::format("the baseline is {} {}", setup_->baseline_release.name,
                                       setup_->baseline_release.version));
    ShrinkOptions shrinking;
    if (options.should_stop) shrinking.should_stop = options.should_stop;
    Database database = setup_->empty_database(kCampaignLimits);
    std::vector<Failure> distinct;
    for (Failure& failure : report.failures) {
      if (failure.relation == kBaselineRelation)
        failure = reduce(failure, database, setup_->dialect, shrinking);
      if (std::ranges::count(distinct, failure.repro, &Failure::repro) == 0)
        distinct.push_back(std::move(failure));
    }
    report.failures = std::move(distinct);
  }
  Report check_case(const Case& source, const CheckOptions& options, std::vector<Script>* scripts) {
    if (auto refusal = unreadable(source)) return {std::move(refusal)};
    std::optional<m::ScriptFile> file;
    try {
      const bool goes_on = setup_->context.keeps_going || options.effort == Effort::sample;
      file.emplace(source.text, setup_->dialect.language(),
                   goes_on ? m::BadCopy::is_refused : m::BadCopy::is_damage);
    } catch (const std::invalid_argument& damage) {
      return {fmt::format("{}:{}", source.name, damage.what())};
    }
    Report report = check_pieces(source, file->pieces(), options, scripts);
    // The corpus holds plain SQL.
    if (options.is_seed && report.failures.empty() && file->is_converted())
      report.covering_case = file->plain();
    if (file->passed_over() > 0) report.counters["statements-skipped"] = file->passed_over();
    if (file->passed_over() > 0 && options.effort == Effort::exhaustive)
      report.notes.push_back(
          fmt::format("statements skipped, as they are about rights, other databases or a test's runner: {}",
                      file->passed_over()));
    return report;
  }

  Report check_pieces(const Case& source, std::span<const m::Piece> pieces, const CheckOptions& options,
                      std::vector<Script>* scripts) {
    if (std::ranges::count(pieces, m::Piece::Type::statement, &m::Piece::type) == 0) {
      const bool ends_lines_with_cr =
          source.text.find('\r') != std::string::npos && source.text.find('\n') == std::string::npos;
      return {
          fmt::format("{}: it holds no SQL statement{}", source.name,
                      ends_lines_with_cr ? "; its lines end in a bare CR, which ends no -- comment" : "")};
    }
    try {
      if (const std::optional<Script> script = parse_script(pieces))
        return check_stated(*script, options.effort);
    } catch (const std::invalid_argument& mistake) {
      return {fmt::format("{}:{}", source.name, mistake.what())};
    }
    if (!configurations_ || options.effort == Effort::as_written)
      return run_checker(setup_->context, source, pieces, options, scripts);
    // A user's case gets every relation once, and then only this one under each row.
    const std::array<const Relation*, 1> only_rows = {relation_named(kConfigurationRelation)};
    const bool is_sample = options.effort == Effort::sample;
    Report report = is_sample ? Report() : run_checker(setup_->context, source, pieces, options, scripts);
    for (const Configurations::Stop& stop : configurations_->stops_for(options)) {
      if (report.refusal || !report.failures.empty()) break;
      CheckContext context = is_sample ? setup_->context
                                       : CheckContext{.dialect = setup_->dialect,
                                                      .relations = only_rows,
                                                      .depth = 0,
                                                      .samples = setup_->context.samples,
                                                      .keeps_going = setup_->context.keeps_going};
      context.configuration = changing_settings(*configurations_, stop);
      // Settings such as the size of pages would come too late for the copy of a user's data.
      const std::string settings = setup_->copy ? "" : fixed_settings(*configurations_, stop);
      std::vector<m::Piece> all = m::split(settings, setup_->dialect.syntax());
      all.insert(all.end(), pieces.begin(), pieces.end());
      Report more = run_checker(context, source, all, options, scripts);
      more.verdicts.insert(more.verdicts.end(), report.verdicts.begin(), report.verdicts.end());
      if (!is_sample) more.counters = std::move(report.counters);
      join_queries(more, report);
      report = std::move(more);
      Configurations::count(stop, report);
    }
    return report;
  }

  Report run_checker(const CheckContext& context, const Case& source, std::span<const m::Piece> pieces,
                     const CheckOptions& options, std::vector<Script>* scripts) {
    Database empty = setup_->empty_database(limits_for(options.effort));
    // The copy stays built from one case to the next, unless a case changes it.
    Checker checker(context, setup_->copy ? *setup_->copy : empty, source, options);
    if (scripts != nullptr) checker.keep_scripts(*scripts);
    Report report = checker.run(pieces);
    if (setup_->copy && setup_->copy->set_up().size() != setup_->data.set_up.size())
      setup_->copy->replace_set_up(setup_->data.set_up);
    setup_->seen_values.insert(setup_->seen_values.begin(), checker.seen_values().begin(),
                               checker.seen_values().end());
    setup_->seen_values.resize(std::min(setup_->seen_values.size(), kRememberedValues));
    return report;
  }

  /// An engine that ignores an interrupt shows that only at its limit, so the low limits are tried first.
  Observation observe_stated(const Script& script, Effort effort) {
    if (script.expect != Expectation::similar_time && script.expect != Expectation::same_on_baseline &&
        effort != Effort::sample) {
      Database hasty = setup_->empty_database(kCampaignLimits);
      if (Observation seen = run_script(script, hasty); seen.outcome != Outcome::inconclusive) return seen;
    }
    Database database = setup_->empty_database(limits_for(effort));
    return run_script(script, database);
  }

  Report check_stated(const Script& script, Effort effort) {
    const Observation seen = observe_stated(script, effort);
    const Relation* relation = relation_named(script.relation);
    Report report{
        .verdicts = {{seen.outcome, relation != nullptr ? relation->info.name : name_of(script.expect),
                      seen.failed() ? "" : seen.reason}}};
    if (seen.failed()) report.failures = {failure_from(script, seen)};
    if (seen.outcome == Outcome::holds && script.expect != Expectation::runs)
      report.answer = describe(seen.source);
    if (seen.outcome == Outcome::inconclusive) {
      report.unchecked = {{0, m::excerpt(script.commands_of(Script::Role::source).front()), seen.reason}};
    } else {
      report.checked = 1;
    }
    return report;
  }

  std::shared_ptr<Setup> setup_;
  std::optional<Configurations> configurations_;
};

}  // namespace

std::shared_ptr<CaseChecker> make_checker(std::shared_ptr<Setup> setup, const DomainOptions& options) {
  return std::make_shared<SqlChecker>(std::move(setup), options);
}

}  // namespace emifuzz::oracles::sql
