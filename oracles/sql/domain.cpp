#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/Support/xxhash.h>

#include "oracles/own/sql_runner.h"
#include "oracles/sql/diagnose/block_profiler.h"
#include "oracles/sql/diagnose/diagnose.h"
#include "oracles/sql/diagnose/evidence.h"
#include "oracles/sql/reduce/reducer.h"
#include "oracles/sql/setup.h"
#include "oracles/sql/systems.h"
#include "targets/unavailable.h"

namespace emifuzz::oracles::sql {
namespace {

using targets::coverage::Method;
using targets::sql::Limits;

constexpr Limits kHastyLimits = {kCampaignLimits.steps, kCampaignLimits.rows, /*stall_milliseconds=*/100};

class SqlTriage final : public FailureReducer, public FailureDiagnoser {
 public:
  SqlTriage(std::shared_ptr<Setup> setup, std::shared_ptr<CaseChecker> checker)
      : setup_(std::move(setup)), checker_(std::move(checker)) {}

  Failure shrink(const Failure& failure, const ShrinkOptions& options) override {
    if (failure.steps.empty()) return shrink_stated(failure, options);
    // A candidate may run away, as when the end of a recursion is cut. Wait for those only if the failure
    // itself is slow.
    for (const Limits& limits :
         {failure.kind == FailureKind::hang ? kCampaignLimits : kHastyLimits, kPatientLimits}) {
      Database database = setup_->empty_database(limits);
      if (limits.steps < kPatientLimits.steps) database.limit_queries(database.work_limits().generated);
      if (Failure smaller = reduce(failure, database, setup_->dialect, options);
          smaller.repro != failure.repro)
        return smaller;
      // Where limits are times, each candidate that hangs would use up the high one.
      if (failure.kind == FailureKind::hang && database.work_limits().generated != UINT64_MAX) break;
    }
    return failure;
  }

  Diagnosis diagnose(const Failure& failure) override {
    Database database = setup_->empty_database(kPatientLimits);
    Diagnosis diagnosis = sql::diagnose(failure, database, setup_->dialect);
    add_evidence(diagnosis, failure, *setup_);
    return diagnosis;
  }

  std::string binary() override {
    const std::string& library = setup_->release.watched_library;
    if (!binary_)
      binary_ =
          setup_->release.is_server || targets::coverage::method_for(library) == Method::portable
              ? ""
              : fmt::format("{:016x}",
                            llvm::xxh3_64bits(targets::coverage::Binary::read(library).value().bytes()));
    return *binary_;
  }

  std::vector<WeightedBlock> blocks(const Failure& reduced) override {
    const std::optional<Script> script = watchable_script(reduced);
    Database judging = setup_->empty_database(kHastyLimits);
    return script ? profiler().weigh(reduced, *script, judging) : std::vector<WeightedBlock>();
  }

  std::optional<std::size_t> first_alike(const Failure& failure, std::span<const Clues> causes) override {
    const std::optional<Script> script = causes.empty() ? std::nullopt : watchable_script(failure);
    if (!script) return std::nullopt;
    const targets::coverage::Blocks run = profiler().blocks_of_failure(*script);
    for (std::size_t place = 0; place < causes.size(); ++place)
      if (causes[place].binary == binary() && covers(run, causes[place].blocks) &&
          has_cures(*script, causes[place].cures, *setup_))
        return place;
    return std::nullopt;
  }

  std::vector<Suspect> suspects(const Failure& reduced, const Failure& first) override {
    if (!setup_->release.ranks_suspects) return {};
    const std::optional<targets::coverage::Binary> binary =
        targets::coverage::Binary::read(setup_->release.watched_library);
    // A crash names its own place.
    if (reduced.kind == FailureKind::crash || reduced.kind == FailureKind::hang ||
        reduced.kind == FailureKind::slowdown || !binary ||
        targets::coverage::method_for(setup_->release.watched_library) == Method::portable)
      return {};
    Database database = setup_->empty_database(kHastyLimits);
    const auto watched = setup_->release.open_engine(/*in_process=*/false);
    return rank_suspects(spectrum_of(reduced, first, database, setup_->dialect, *watched,
                                     {*watched, kPatientLimits, setup_->engine_kind.traits}),
                         *binary);
  }

 private:
  /// The watch ends with an engine that crashes, and would slow down one that is timed. The code that reports
  /// an internal error would outweigh the code that causes it.
  std::optional<Script> watchable_script(const Failure& failure) {
    if (failure.kind == FailureKind::crash || failure.kind == FailureKind::hang ||
        failure.kind == FailureKind::slowdown ||
        (failure.kind == FailureKind::internal_error &&
         setup_->engine_kind.traits.inspector.message_identifies_bug(failure)) ||
        failure.relation == kBaselineRelation || binary().empty())
      return std::nullopt;
    return parse_script(m::split(failure.repro, setup_->dialect.syntax()));
  }

  BlockProfiler& profiler() { return profiler_ ? *profiler_ : profiler_.emplace(*setup_); }

  /// Nothing tells why a script's two sides should agree, so cutting it could make them differ for good
  /// reason. Instead we look for the failure again with its queries as sources, under relations whose
  /// preconditions we know.
  Failure shrink_stated(const Failure& failure, const ShrinkOptions& options) {
    std::string statements;
    for (const std::string& each : statements_in(failure.repro, setup_->dialect.syntax()))
      statements += each + ";\n";
    for (const Failure& found : checker_->check({"", statements}, {Effort::exhaustive, 0}).failures) {
      if (found.kind == failure.kind) return shrink(found, options);
    }
    return failure;
  }

  std::shared_ptr<Setup> setup_;
  std::shared_ptr<CaseChecker> checker_;
  std::optional<std::string> binary_;
  std::optional<BlockProfiler> profiler_;
};

std::string describe_coverage(const Setup& setup) {
  if (setup.method == Method::portable) return "portable: the steps of query plans";
  if (setup.method == Method::sanitizer_coverage) return "SanitizerCoverage: the library's own counters";
  return fmt::format("breakpoints on {} basic blocks",
                     targets::coverage::Binary::read(setup.release.watched_library).value().blocks().size());
}

}  // namespace

Domain open_domain(const EngineKind& engine_kind, const DomainOptions& options) {
  const auto setup = std::make_shared<Setup>(engine_kind, options);
  const Domain own = own::open_domain(
      options, setup->release.info, [setup](const auto& check) { return setup->measure(check); },
      own::sql_runner(engine_kind.traits, *setup->own_engine, setup->data.set_up));
  const std::shared_ptr<CaseChecker> checker = make_checker(setup, options);
  const auto triage = std::make_shared<SqlTriage>(setup, checker);
  return own::combine({setup->release.info, make_generator(setup), checker, triage, triage}, own);
}

std::vector<HealthCheck> examine(const EngineKind& engine_kind, const DomainOptions& options) {
  const auto about = [&](std::string_view what) { return fmt::format("{} {}", engine_kind.title, what); };
  const std::string subject = about(engine_kind.release_noun);
  try {
    const Setup setup(engine_kind, options);
    const std::string missing = fmt::to_string(fmt::join(setup.dialect.missing(), ", "));
    const std::string switches =
        setup.dialect.has(m::Capability::planner_switches) ? std::to_string(setup.dialect.switches().size())
        : setup.can_disable_optimizer                      ? "present"
                                      : "absent: no optimizations-off relation, and less blame";
    return {{subject, true, fmt::format("{} at {}", setup.release.info.version, setup.release.info.location)},
            {about("language"), true, missing.empty() ? "all that emifuzz generates" : "all but " + missing},
            {about("coverage"), true, describe_coverage(setup)},
            {about("optimisation switches"), true, switches}};
  } catch (const targets::Unavailable& problem) {
    return {{subject, false, fmt::format("{}; {}", problem.what(), engine_kind.remedy)}};
  } catch (const std::runtime_error& fault) {
    return {{subject, false, fault.what()}};
  }
}

}  // namespace emifuzz::oracles::sql
