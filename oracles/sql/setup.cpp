#include "oracles/sql/setup.h"

#include <fmt/format.h>

#include "oracles/sql/load/optimizer_switch.h"
#include "targets/unavailable.h"

namespace emifuzz::oracles::sql {
namespace {

using targets::coverage::Method;

/// These limits allow for copying and indexing whole tables. The checker limits the queries further.
constexpr targets::sql::Limits kUserDataLimits = {.steps = 500'000'000, .rows = kCampaignLimits.rows};
/// A block is reported for its first few cases, so that a shorter one can take the first one's place in the
/// corpus.
constexpr unsigned kReportsPerBlock = 3;

std::vector<const Relation*> selected_relations(const DomainOptions& options, const m::Language& language,
                                                bool can_disable_optimizer) {
  std::vector<const Relation*> selected;
  for (const Relation& relation : relations()) {
    if (is_selected(relation.info, options) && relation.suits(language) &&
        (can_disable_optimizer || relation.info.name != "optimizations-off"))
      selected.push_back(&relation);
  }
  return selected;
}

UserData data_of(const DomainOptions& options, const EngineKind& engine_kind, targets::sql::Engine& engine) {
  if (!options.has(Option::Role::data)) return {};
  if (engine_kind.read_user_data == nullptr)
    throw targets::Unavailable(
        fmt::format("--db takes only SQLite's data; for {}, start the .sql file with it", engine_kind.title));
  return engine_kind.read_user_data(options.value(kDatabaseOption), engine);
}

}  // namespace

Setup::Setup(const EngineKind& kind, const DomainOptions& options)
    : engine_kind(kind),
      release(engine_kind.load(options)),
      engine(release.open_engine(options.in_process)),
      dialect(probe_dialect(*engine, engine_kind.traits)),
      can_disable_optimizer(optimizer_switch_has_effect(empty_database(kPatientLimits))),
      selected(selected_relations(options, dialect.language(), can_disable_optimizer)),
      context{dialect, selected, options.depth},
      method(options.watches_blocks && !release.watched_library.empty()
                 ? targets::coverage::method_for(release.watched_library)
                 : Method::portable),
      data(data_of(options, engine_kind, *engine)),
      own_engine(release.open_engine(options.in_process)) {
  release.info.recorded = {
      {std::string(engine_kind.options.front()->stored_as), options.release.value_or("")}};
  if (dialect.functions(m::Role::scalar).empty() && dialect.forms().empty())
    throw targets::Unavailable(fmt::format("{} cannot run even a plain SELECT", release.info.location));
  if (options.has(Option::Role::data) && !options.spec) {
    context.samples = &data.samples;
    copy_engine = release.open_engine(options.in_process);
    copy.emplace(*copy_engine, options.in_process ? kUserDataLimits : kPatientLimits, engine_kind.traits)
        .replace_set_up(data.set_up);
    if (copy->catalog().tables().empty())
      throw targets::Unavailable(options.value(kDatabaseOption) + ": holds no table");
  }
  context.reads_plans = method == Method::portable || !options.in_process;
  if (!context.reads_plans) engine->take_blocks(kReportsPerBlock);
}

Report Setup::measure(const std::function<Report()>& check) {
  const auto cpu_seconds = [&] {
    return engine->cpu_seconds() + own_engine->cpu_seconds() + (copy ? copy_engine->cpu_seconds() : 0);
  };
  const double before = cpu_seconds();
  Report report = check();
  report.target_cpu_seconds = cpu_seconds() - before;
  if (!context.reads_plans) report.features = engine->take_blocks(kReportsPerBlock);
  return report;
}

}  // namespace emifuzz::oracles::sql
