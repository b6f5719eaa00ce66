#include "oracles/sql/setup.h"

#include <utility>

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
    const bool is_chosen = relation.info.name == kBaselineRelation ? options.has(Option::Role::baseline)
                                                                   : is_selected(relation.info, options);
    if (is_chosen && relation.suits(language) &&
        (can_disable_optimizer ||
         (relation.info.name != "optimizations-off" && relation.info.name != kFixedOrder)))
      selected.push_back(&relation);
  }
  return selected;
}

Release baseline_of(const EngineKind& engine_kind, DomainOptions options) {
  if (options.value(kBaselineOption).empty())
    throw targets::Unavailable("--baseline is empty; name a library or a folder of programs");
  // The server under test must not be its own baseline.
  options.drop(Option::Role::server);
  options.release = options.value(kBaselineOption);
  return engine_kind.load(options);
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

      own_engine(release.open_engine(options.in_process)) {
  release.info.recorded = {
      {std::string(engine_kind.options.front()->stored_as), options.release.value_or("")}};
  if (dialect.functions(m::Role::scalar).empty() && dialect.forms().empty())
    throw targets::Unavailable(fmt::format("{} cannot run even a plain SELECT", release.info.location));
  context.reads_plans = method == Method::portable || !options.in_process;
  context.keeps_going = !options.all(kKeepGoingOption).empty();
  if (options.has(Option::Role::baseline)) {
    const Release other = baseline_of(engine_kind, options);
    baseline_release = other.info;
    baseline_engine = other.open_engine(options.in_process);
    baseline.emplace(*baseline_engine, kPatientLimits, engine_kind.traits);
  }
  if (options.has(Option::Role::data)) {
    copy_engine = release.open_engine(options.in_process);
    // A server starts again to be watched, and would lose the data.
    if (!context.reads_plans) copy_engine->take_blocks(kReportsPerBlock);
    data = engine_kind.read_user_data(options, *copy_engine);
    if (options.spec) copy_engine.reset();
  }
  if (copy_engine) {
    context.samples = &data.samples;
    copy.emplace(*copy_engine, options.in_process ? kUserDataLimits : kPatientLimits, engine_kind.traits,
                 baseline ? &*baseline : nullptr)
        .adopt_set_up(data.set_up);
    if (copy->catalog().is_empty())
      throw targets::Unavailable(options.value(kDatabaseOption) + ": holds no table");
  }
  if (copy && options.in_process && copy->catalog().tables().empty())
    throw targets::Unavailable(
        options.value(kDatabaseOption) +
        ": a campaign needs a table on the search path; end the dump with SET search_path");
  if (!context.reads_plans) watched_engine().take_blocks(kReportsPerBlock);
}

void Setup::list_forms() {
  if (dialect.language().forms_query.empty() || std::exchange(has_listed_forms, true)) return;
  // A function may crash on its sample, which must not end a worker.
  const std::unique_ptr<targets::sql::Engine> apart =
      release.is_server ? nullptr : release.open_engine(/*in_process=*/false);
  Database database(apart ? *apart : *engine, kCampaignLimits, engine_kind.traits);
  std::vector<std::string> texts;
  for (const Row& row : database.describe(dialect.language().forms_query))
    texts.push_back(text_of(row.at(0)));
  dialect.add_listed_forms(texts, [&](std::string_view script) { return database.accepts(script); });
}

Report Setup::measure(const std::function<Report()>& check) {
  const auto cpu_seconds = [&] {
    return engine->cpu_seconds() + own_engine->cpu_seconds() + (copy ? copy_engine->cpu_seconds() : 0);
  };
  const double before = cpu_seconds();
  Report report = check();
  report.target_cpu_seconds = cpu_seconds() - before;
  if (!context.reads_plans) report.features = watched_engine().take_blocks(kReportsPerBlock);
  return report;
}

}  // namespace emifuzz::oracles::sql
