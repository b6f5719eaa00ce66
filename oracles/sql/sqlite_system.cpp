#include "oracles/sql/sqlite_system.h"

#include <algorithm>

#include <fmt/core.h>

#include "mutators/sql/generate/cases.h"
#include "oracles/sql/checker.h"
#include "oracles/sql/diagnose.h"
#include "oracles/sql/exports.h"
#include "oracles/sql/reducer.h"
#include "targets/sql/isolated_engine.h"
#include "targets/sqlite/engine.h"
#include "targets/unavailable.h"

namespace emifuzz::oracles::sql {
namespace {

using targets::sql::Limits;
using targets::sqlite::Library;

/// A generated statement that needs more than a few milliseconds is not worth its time; a user's may be.
constexpr Limits kCampaignLimits = {.steps = 100'000, .rows = 2'000};
constexpr Limits kHastyLimits = {kCampaignLimits.steps, kCampaignLimits.rows, /*stall_milliseconds=*/100};
constexpr Limits kPatientLimits = {.steps = 50'000'000, .rows = 1'000'000};
constexpr std::size_t kLargestCase = std::size_t{64} << 20;
constexpr std::size_t kRememberedValues = 64;

std::unique_ptr<targets::sql::Engine> open_engine(const Library& library, bool in_process) {
  if (in_process) return std::make_unique<targets::sqlite::Engine>(library);
  const auto factory = [library](std::function<void()> on_progress) {
    return std::make_unique<targets::sqlite::Engine>(library, std::move(on_progress));
  };
  return std::make_unique<targets::sql::IsolatedEngine>(factory, library.path);
}

m::Dialect probe_dialect(targets::sql::Engine& engine) {
  Database database(engine, kCampaignLimits);
  return m::Dialect::probe([&](std::string_view script) { return database.accepts(script); });
}

std::vector<const Relation*> selected_relations(const std::vector<std::string>& names,
                                                const Library& library) {
  std::vector<const Relation*> selected;
  for (const Relation& relation : relations()) {
    const bool wanted =
        names.empty() || std::find(names.begin(), names.end(), relation.info.name) != names.end();
    if (wanted && (library.test_control != nullptr || relation.info.name != "optimizations-off"))
      selected.push_back(&relation);
  }
  return selected;
}

std::optional<std::string> unreadable(const Case& source) {
  if (source.text.size() > kLargestCase)
    return fmt::format("{}: larger than the limit of {} MiB", source.name, kLargestCase >> 20);
  if (source.text.starts_with("SQLite format 3"))
    return fmt::format("{}: a database file, not SQL; `sqlite3 FILE .dump` gives its SQL", source.name);
  if (source.text.starts_with("\xFF\xFE") || source.text.starts_with("\xFE\xFF"))
    return fmt::format("{}: UTF-16 text; save it as UTF-8", source.name);
  const std::size_t zero = source.text.find('\0');
  if (zero == std::string::npos) return std::nullopt;
  const std::string_view before = std::string_view(source.text).substr(0, zero);
  return fmt::format("{}:{}: a zero byte, which SQL text cannot hold", source.name,
                     1 + std::count(before.begin(), before.end(), '\n'));
}

class SqliteDomain final : public Domain {
 public:
  explicit SqliteDomain(const DomainOptions& options)
      : library_(Library::load(options.library)),
        engine_(open_engine(library_, options.in_process)),
        dialect_(probe_dialect(*engine_)),
        relations_(selected_relations(options.relations, library_)),
        context_{dialect_, relations_, options.depth} {
    if (dialect_.functions(m::Role::scalar).empty())
      throw targets::Unavailable(fmt::format("{} cannot run even a plain SELECT", library_.path));
  }

  [[nodiscard]] TargetInfo target() const override {
    return {"sqlite", library_.libversion(), library_.path, library_.sourceid()};
  }

  std::string generate(mutators::Random& random) override { return m::generate_case(dialect_, random); }

  std::string mutate(std::string_view text, mutators::Random& random) override {
    return m::mutate_case(text, seen_values_, dialect_, random);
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

  Report check(const Case& source, const CheckOptions& options) override {
    const double cpu_before = engine_->cpu_seconds();
    Report report = check_case(source, options, nullptr);
    report.target_cpu_seconds = engine_->cpu_seconds() - cpu_before;
    return report;
  }

  Failure shrink(const Failure& failure, const ShrinkOptions& options) override {
    if (failure.steps.empty()) return shrink_stated(failure, options);
    // A candidate may run away, as when the end of a recursion is cut. Wait for those only if the failure
    // itself is slow.
    for (const Limits& limits :
         {failure.kind == FailureKind::hang ? kCampaignLimits : kHastyLimits, kPatientLimits}) {
      Database database(*engine_, limits);
      if (Failure smaller = reduce(failure, database, dialect_, options); smaller.repro != failure.repro)
        return smaller;
    }
    return failure;
  }

  Diagnosis diagnose(const Failure& failure) override {
    Database database(*engine_, kPatientLimits);
    return sql::diagnose(failure, database, library_.libversion_number());
  }

  [[nodiscard]] std::vector<HealthCheck> health() const {
    std::string missing;
    for (const std::string_view feature : dialect_.missing())
      missing.append(missing.empty() ? "all but " : ", ").append(feature);
    return {{"SQLite library", true, fmt::format("{} at {}", library_.libversion(), library_.path)},
            {"SQLite language", true, missing.empty() ? "all that emifuzz generates" : missing},
            {"SQLite optimisation switches", true,
             library_.test_control != nullptr ? "present"
                                              : "absent: no optimizations-off relation, and less blame"}};
  }

 private:
  Report check_case(const Case& source, const CheckOptions& options, std::vector<Script>* scripts) {
    if (auto refusal = unreadable(source)) return {std::move(refusal)};
    const std::vector<m::Piece> pieces = m::split(source.text);
    if (std::none_of(pieces.begin(), pieces.end(),
                     [](const m::Piece& piece) { return piece.type == m::Piece::Type::statement; })) {
      return {fmt::format("{}: it holds no SQL statement", source.name)};
    }
    Database database(*engine_, options.effort == Effort::sample ? kCampaignLimits : kPatientLimits);
    try {
      if (const std::optional<Script> script = parse_script(pieces)) return check_stated(*script, database);
    } catch (const std::invalid_argument& mistake) {
      return {fmt::format("{}:{}", source.name, mistake.what())};
    }
    Checker checker(context_, database, source, options);
    if (scripts != nullptr) checker.keep_scripts(*scripts);
    Report report = checker.run(pieces);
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

  Library library_;
  std::unique_ptr<targets::sql::Engine> engine_;
  m::Dialect dialect_;
  std::vector<const Relation*> relations_;
  CheckContext context_;
  /// Literals of values that recent queries returned, newest first.
  std::vector<std::string> seen_values_;
};

std::vector<HealthCheck> examine(const DomainOptions& options) {
  try {
    return SqliteDomain(options).health();
  } catch (const targets::Unavailable& problem) {
    return {{"SQLite library", false,
             fmt::format("{}; install libsqlite3-0, or name a library with --lib", problem.what())}};
  }
}

constexpr std::string_view kKeywords =
    "ADD ALL ALTER ANALYZE AND AS ASC BEGIN BETWEEN BY CASE CAST CHECK COLLATE CREATE CROSS DEFAULT "
    "DELETE DESC DISTINCT DROP ELSE END EXCEPT EXISTS FALSE FILTER FROM FULL GLOB GROUP HAVING IN INDEX "
    "INDEXED INNER INSERT INTERSECT INTO IS ISNULL JOIN KEY LEFT LIKE LIMIT MATCH NATURAL NOT NOTNULL "
    "NULL OFFSET ON OR ORDER OVER PARTITION PRAGMA PRIMARY RECURSIVE REINDEX RIGHT ROWID SELECT SET TABLE "
    "THEN TRIGGER TRUE UNION UNIQUE UPDATE USING VALUES VIEW VIRTUAL WHEN WHERE WITH WITHOUT";

Report self_test(const DomainOptions& options) {
  const Case planted{
      "self-test",
      "-- expect: equal\n-- source\nVALUES (1), (2), (3);\n-- follow-up\nVALUES (4), (5), (6);\n"};
  return SqliteDomain(options).check(planted, {.effort = Effort::as_written});
}

}  // namespace

System sqlite_system() {
  System system{.name = "sqlite",
                .extension = ".sql",
                .max_case_bytes = 1 << 15,
                .stuck_cpu_seconds = 2 * targets::sql::kHangSeconds,
                .exports = export_formats(),
                .open = [](const DomainOptions& options) -> std::unique_ptr<Domain> {
                  return std::make_unique<SqliteDomain>(options);
                },
                .examine = examine,
                .sides = sides_of,
                .self_test = self_test,
                .syntax = {"--", kKeywords}};
  for (const Relation& relation : relations()) system.relations.push_back(relation.info);
  return system;
}

}  // namespace emifuzz::oracles::sql
