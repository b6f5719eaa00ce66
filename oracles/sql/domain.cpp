#include "oracles/sql/domain.h"

#include <algorithm>

#include <fmt/core.h>

#include "mutators/diversity.h"
#include "mutators/sql/generate/cases.h"
#include "mutators/sql/syntax/sqllogictest.h"
#include "oracles/own/sql_runner.h"
#include "oracles/sql/check/checker.h"
#include "oracles/sql/check/configurations.h"
#include "oracles/sql/diagnose/diagnose.h"
#include "oracles/sql/diagnose/suspects.h"
#include "oracles/sql/load/user_data.h"
#include "oracles/sql/reduce/reducer.h"
#include "targets/coverage/watch.h"
#include "targets/sql/watched_engine.h"
#include "targets/unavailable.h"

namespace emifuzz::oracles::sql {
namespace {

using targets::coverage::Method;
using targets::sql::Limits;

constexpr Limits kHastyLimits = {kCampaignLimits.steps, kCampaignLimits.rows, /*stall_milliseconds=*/100};
/// The checker limits the queries further; this is for copying and indexing whole tables.
constexpr Limits kUserDataLimits = {.steps = 500'000'000, .rows = kCampaignLimits.rows};
constexpr std::size_t kLargestCase = std::size_t{64} << 20;
constexpr std::size_t kRememberedValues = 64;
constexpr int kCandidatesPerCase = 2;
/// A block is reported for its first few cases, so that a shorter one can take the first one's place in the
/// corpus.
constexpr unsigned kReportsPerBlock = 3;

const Limits& limits_for(Effort effort) {
  return effort == Effort::sample ? kCampaignLimits : kPatientLimits;
}

std::vector<const Relation*> selected_relations(const DomainOptions& options, const m::Language& language,
                                                const Release& release) {
  std::vector<const Relation*> selected;
  for (const Relation& relation : relations()) {
    if (is_selected(relation.info, options) && relation.suits(language) &&
        (release.can_switch_optimizer_off || relation.info.name != "optimizations-off"))
      selected.push_back(&relation);
  }
  return selected;
}

UserData data_of(const DomainOptions& options, const Product& product, targets::sql::Engine& engine) {
  if (options.database.empty()) return {};
  if (product.language.is_typed)
    throw targets::Unavailable(
        fmt::format("--db takes only SQLite's data; for {}, start the .sql file with it", product.title));
  return UserData::read(options.database, engine);
}

std::optional<std::string> unreadable(const Case& source) {
  if (source.text.size() > kLargestCase)
    return fmt::format("{}: larger than the limit of {} MiB", source.name, kLargestCase >> 20);
  if (source.text.starts_with("SQLite format 3"))
    return fmt::format("{}: a database file, not SQL; name it with --db", source.name);
  const std::size_t zero = source.text.find('\0');
  if (zero == std::string::npos) return std::nullopt;
  const std::string_view before = std::string_view(source.text).substr(0, zero);
  return fmt::format("{}:{}: a zero byte, which SQL text cannot hold", source.name,
                     1 + std::count(before.begin(), before.end(), '\n'));
}

std::string subject_of(const Product& product) {
  return fmt::format("{} {}", product.title, product.tidy_server != nullptr ? "server" : "library");
}

class SqlDomain final : public Domain {
 public:
  SqlDomain(const Product& product, const DomainOptions& options)
      : product_(product),
        release_(product.load(options)),
        engine_(release_.open_engine(options.in_process)),
        dialect_(probe_dialect(*engine_, product.language)),
        relations_(selected_relations(options, product.language, release_)),
        context_{dialect_, relations_, options.depth},
        method_(options.watches_blocks && !release_.watched_library.empty()
                    ? targets::coverage::method_for(release_.watched_library)
                    : Method::portable),
        data_(data_of(options, product, *engine_)),
        own_engine_(release_.open_engine(options.in_process)),
        own_(options, own::sql_runner(product.language, *own_engine_, data_.set_up)) {
    if (dialect_.functions(m::Role::scalar).empty() && dialect_.forms().empty())
      throw targets::Unavailable(fmt::format("{} cannot run even a plain SELECT", release_.info.location));
    if (Database database = empty_database(kCampaignLimits); options.strength > 0 && !options.spec)
      configurations_ = configurations_for(options, database);
    if (!options.database.empty() && !options.spec) {
      context_.samples = &data_.samples;
      copy_engine_ = release_.open_engine(options.in_process);
      copy_.emplace(*copy_engine_, options.in_process ? kUserDataLimits : kPatientLimits)
          .replace_set_up(data_.set_up);
      if (copy_->catalog().tables().empty())
        throw targets::Unavailable(options.database + ": holds no table");
    }
    context_.reads_plans = method_ == Method::portable || !options.in_process;
    if (!context_.reads_plans) take_blocks(*engine_, kReportsPerBlock);
  }

  [[nodiscard]] TargetInfo target() const override { return release_.info; }

  std::string coverage() override { return std::string(name_of(method_)); }

  std::string watched_file() override {
    return method_ == Method::breakpoints ? release_.watched_library : "";
  }

  [[nodiscard]] const Configurations* configurations() const override {
    return configurations_ ? &*configurations_ : own_.configurations();
  }

  [[nodiscard]] std::vector<std::string> own_relations() const override { return own_.names(); }

  void steer(const Steering& steering) override {
    context_.emphasis = steering.emphasis;
    prefers_distant_ = steering.prefers_distant;
  }

  std::string generate(mutators::Random& random) override {
    if (own_.has_spec()) return own_.generate(random);
    const auto draw = [&] {
      return copy_ ? mutate("", random) : m::generate_case(dialect_, random, context_.emphasis);
    };
    return prefers_distant_ ? diversity_.choose(kCandidatesPerCase, draw) : draw();
  }

  std::string mutate(std::string_view text, mutators::Random& random) override {
    if (own_.has_spec()) return own_.generate(random);
    if (copy_)
      return m::queries_over(copy_->catalog(), data_.samples, text, dialect_, random, context_.emphasis);
    return m::mutate_case(text, seen_values_, dialect_, random, context_.emphasis);
  }

  std::string cross(std::string_view text, std::string_view other, mutators::Random& random) override {
    if (own_.has_spec() || copy_) return mutate(std::string(text).append(other), random);
    return m::cross_cases(text, other, dialect_, random);
  }

  Variants variants(const Case& source, std::size_t count, std::uint64_t seed) override {
    if (own::OwnRelations::takes(source)) return own_.variants(source, count, seed);
    std::vector<Script> scripts;
    Variants made{check_case(source, {Effort::exhaustive, seed}, &scripts).refusal};
    mutators::Random random(seed);
    random.shuffle(scripts);
    scripts.resize(std::min(count, scripts.size()));
    for (const Script& script : scripts) made.variants.push_back({script.relation, print(script)});
    return made;
  }

  Report check(const Case& source, const CheckOptions& options) override {
    const double cpu_before = engines_cpu_seconds();
    Report report =
        own::OwnRelations::takes(source) ? own_.check(source, options) : check_case(source, options, nullptr);
    report.target_cpu_seconds = engines_cpu_seconds() - cpu_before;
    if (!context_.reads_plans) report.features = take_blocks(*engine_, kReportsPerBlock);
    return report;
  }

  Failure shrink(const Failure& failure, const ShrinkOptions& options) override {
    if (own::OwnRelations::takes(failure)) return own_.shrink(failure, options);
    if (failure.steps.empty()) return shrink_stated(failure, options);
    // A candidate may run away, as when the end of a recursion is cut. Wait for those only if the failure
    // itself is slow.
    for (const Limits& limits :
         {failure.kind == FailureKind::hang ? kCampaignLimits : kHastyLimits, kPatientLimits}) {
      Database database = empty_database(limits);
      if (Failure smaller = reduce(failure, database, dialect_, options); smaller.repro != failure.repro)
        return smaller;
    }
    return failure;
  }

  Diagnosis diagnose(const Failure& failure) override {
    if (own::OwnRelations::takes(failure)) return own::OwnRelations::diagnose(failure);
    Database database = empty_database(kPatientLimits);
    return sql::diagnose(failure, database, dialect_, release_.version_number);
  }

  std::vector<Suspect> suspects(const Failure& reduced, const Failure& first) override {
    const std::optional<targets::coverage::Binary> binary =
        targets::coverage::Binary::read(release_.watched_library);
    // A crash names its own place.
    if (reduced.kind == FailureKind::crash || reduced.kind == FailureKind::hang ||
        reduced.kind == FailureKind::slowdown || !binary ||
        targets::coverage::method_for(release_.watched_library) == Method::portable)
      return {};
    Database database = empty_database(kHastyLimits);
    return rank_suspects(spectrum_of(reduced, first, database, dialect_,
                                     *release_.open_engine(/*in_process=*/false), kPatientLimits),
                         *binary);
  }

  [[nodiscard]] std::vector<HealthCheck> health() const {
    std::string missing;
    for (const std::string_view feature : dialect_.missing())
      missing.append(missing.empty() ? "all but " : ", ").append(feature);
    const auto about = [&](std::string_view what) { return fmt::format("{} {}", product_.title, what); };
    const std::string switches = dialect_.is_typed() ? std::to_string(dialect_.switches().size())
                                 : release_.can_switch_optimizer_off
                                     ? "present"
                                     : "absent: no optimizations-off relation, and less blame";
    return {
        {subject_of(product_), true, fmt::format("{} at {}", release_.info.version, release_.info.location)},
        {about("language"), true, missing.empty() ? "all that emifuzz generates" : missing},
        {about("coverage"), true, describe_coverage()},
        {about("optimisation switches"), true, switches}};
  }

 private:
  Database empty_database(const Limits& limits) { return {*engine_, limits, product_.language}; }

  double engines_cpu_seconds() {
    return engine_->cpu_seconds() + (own_.has_spec() ? own_engine_->cpu_seconds() : 0) +
           (copy_ ? copy_engine_->cpu_seconds() : 0);
  }

  [[nodiscard]] std::string describe_coverage() const {
    if (method_ == Method::portable) return "portable: the steps of query plans";
    if (method_ == Method::sanitizer_coverage) return "SanitizerCoverage: the library's own counters";
    return fmt::format("breakpoints on {} basic blocks",
                       targets::coverage::Binary::read(release_.watched_library).value().blocks().size());
  }

  Report check_case(const Case& source, const CheckOptions& options, std::vector<Script>* scripts) {
    if (auto refusal = unreadable(source)) return {std::move(refusal)};
    const std::optional<std::string> converted =
        options.effort == Effort::as_written
            ? std::nullopt
            : m::script_from_sqllogictest(source.text, m::lower(product_.title));
    const std::vector<m::Piece> pieces = m::split(converted ? *converted : source.text);
    if (std::none_of(pieces.begin(), pieces.end(),
                     [](const m::Piece& piece) { return piece.type == m::Piece::Type::statement; })) {
      const bool ends_lines_with_cr =
          source.text.find('\r') != std::string::npos && source.text.find('\n') == std::string::npos;
      return {
          fmt::format("{}: it holds no SQL statement{}", source.name,
                      ends_lines_with_cr ? "; its lines end in a bare CR, which ends no -- comment" : "")};
    }
    try {
      Database database = empty_database(limits_for(options.effort));
      if (const std::optional<Script> script = parse_script(pieces)) return check_stated(*script, database);
    } catch (const std::invalid_argument& mistake) {
      return {fmt::format("{}:{}", source.name, mistake.what())};
    }
    if (!configurations_ || options.effort == Effort::as_written)
      return run_checker(context_, source, pieces, options, scripts);
    // A user's case gets every relation once, and then only this one under each row.
    const std::array<const Relation*, 1> only_rows = {relation_named(kConfigurationRelation)};
    const bool is_sample = options.effort == Effort::sample;
    Report report = is_sample ? Report() : run_checker(context_, source, pieces, options, scripts);
    for (const Configurations::Stop& stop : configurations_->stops_for(options)) {
      if (report.refusal || !report.failures.empty()) break;
      CheckContext context =
          is_sample
              ? context_
              : CheckContext{
                    .dialect = dialect_, .relations = only_rows, .depth = 0, .samples = context_.samples};
      context.configuration = changing_settings(*configurations_, stop);
      // A copy has its pages already.
      const std::string settings = copy_ ? "" : fixed_settings(*configurations_, stop);
      std::vector<m::Piece> all = m::split(settings);
      all.insert(all.end(), pieces.begin(), pieces.end());
      Report more = run_checker(context, source, all, options, scripts);
      more.verdicts.insert(more.verdicts.end(), report.verdicts.begin(), report.verdicts.end());
      if (!is_sample) more.counters = std::move(report.counters);
      report = std::move(more);
      Configurations::count(stop, report);
    }
    return report;
  }

  Report run_checker(const CheckContext& context, const Case& source, std::span<const m::Piece> pieces,
                     const CheckOptions& options, std::vector<Script>* scripts) {
    Database empty = empty_database(limits_for(options.effort));
    // The copy stays built from one case to the next, unless a case changes it.
    Checker checker(context, copy_ ? *copy_ : empty, source, options);
    if (scripts != nullptr) checker.keep_scripts(*scripts);
    Report report = checker.run(pieces);
    if (copy_ && copy_->set_up().size() != data_.set_up.size()) copy_->replace_set_up(data_.set_up);
    seen_values_.insert(seen_values_.begin(), checker.seen_values().begin(), checker.seen_values().end());
    seen_values_.resize(std::min(seen_values_.size(), kRememberedValues));
    return report;
  }

  static Report check_stated(const Script& script, Database& database) {
    const Observation seen = run_script(script, database);
    const Relation* relation = relation_named(script.relation);
    Report report{
        .verdicts = {{seen.outcome, relation != nullptr ? relation->info.name : name_of(script.expect),
                      seen.failed() ? "" : seen.reason}}};
    if (seen.failed()) report.failures = {failure_from(script, seen)};
    return report;
  }

  /// Nothing tells why a script's two sides should agree, so cutting it could make them differ for good
  /// reason. Instead we look for the failure again with its queries as sources, under relations whose
  /// preconditions we know.
  Failure shrink_stated(const Failure& failure, const ShrinkOptions& options) {
    std::string statements;
    for (const m::Piece& piece : m::split(failure.repro)) {
      if (piece.type == m::Piece::Type::statement) statements.append(piece.text).append(";\n");
    }
    for (const Failure& found : check_case({"", statements}, {Effort::exhaustive, 0}, nullptr).failures) {
      if (found.kind == failure.kind) return shrink(found, options);
    }
    return failure;
  }

  const Product& product_;
  Release release_;
  std::unique_ptr<targets::sql::Engine> engine_;
  m::Dialect dialect_;
  std::vector<const Relation*> relations_;
  CheckContext context_;
  Method method_;
  UserData data_;
  /// For the user's relations, and for the copy of their data. Those databases outlast a case.
  std::unique_ptr<targets::sql::Engine> own_engine_;
  std::unique_ptr<targets::sql::Engine> copy_engine_;
  own::OwnRelations own_;
  std::optional<Database> copy_;
  std::optional<Configurations> configurations_;
  bool prefers_distant_ = false;
  mutators::Diversity diversity_;
  /// Literals of values that recent queries returned, newest first.
  std::vector<std::string> seen_values_;
};

}  // namespace

m::Dialect probe_dialect(targets::sql::Engine& engine, const m::Language& language) {
  Database database(engine, kPatientLimits, language);
  std::vector<m::Switch> switches;
  for (const Row& row :
       language.switches_query.empty() ? Rows() : database.query(std::string(language.switches_query)).rows)
    switches.push_back({std::get<std::string>(row.at(0)), std::get<std::string>(row.at(1)),
                        std::get<std::string>(row.at(2))});
  return m::Dialect::probe([&](std::string_view script) { return database.accepts(script); }, language,
                           std::move(switches));
}

std::unique_ptr<Domain> open_domain(const Product& product, const DomainOptions& options) {
  return std::make_unique<SqlDomain>(product, options);
}

std::vector<HealthCheck> examine(const Product& product, const DomainOptions& options) {
  try {
    return SqlDomain(product, options).health();
  } catch (const targets::Unavailable& problem) {
    return {{subject_of(product), false, fmt::format("{}; {}", problem.what(), product.remedy)}};
  }
}

}  // namespace emifuzz::oracles::sql
