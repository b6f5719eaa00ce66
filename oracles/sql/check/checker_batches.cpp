// The experiments that run together, as they share a preparation or a set of rows.

#include <algorithm>

#include "mutators/sql/syntax/printer.h"
#include "oracles/sql/check/checker.h"

namespace emifuzz::oracles::sql {
namespace {

/// Most bugs need both the right plan and the right rows. Compiling a query costs twice as much as running
/// it, so the experiments that need no preparation run again, still compiled, on this many other sets of
/// rows.
constexpr int kOtherRowSets = 3;

std::vector<const Result*> take(const Result*& next, std::size_t count) {
  std::vector<const Result*> taken;
  while (taken.size() < count) taken.push_back(next++);
  return taken;
}

/// Statements that give each ordinary table other rows.
std::vector<std::string> refill(const m::Catalog& catalog, m::Generator& generator) {
  std::vector<std::string> statements;
  for (const m::Table& table : catalog.tables()) {
    if (!table.ordinary()) continue;
    statements.push_back("DELETE FROM " + m::quote_name(table.name));
    statements.push_back(m::print(generator.changes().fill(table)));
  }
  return statements;
}

}  // namespace

void Checker::run_on_other_rows(m::Generator& generator) {
  const std::vector<Deferred> experiments = std::exchange(repeatable_, {});
  // All are drawn first, as judging a failure replaces the generator's catalog.
  std::vector<std::vector<std::string>> refills;
  for (int count = 0; count < kOtherRowSets && !experiments.empty(); ++count)
    refills.push_back(refill(database_.catalog(), generator));

  std::vector<std::string> queries;
  std::unordered_map<std::string_view, std::size_t> place_of;
  std::vector<std::size_t> places;
  for (const Deferred& each : experiments) {
    for (const auto* side : {&each.plan.experiment.source, &each.plan.experiment.follow_up}) {
      for (const std::string& sql : *side) {
        const auto [entry, is_new] = place_of.try_emplace(sql, queries.size());
        if (is_new) queries.push_back(sql);
        places.push_back(entry->second);
      }
    }
  }

  for (const std::vector<std::string>& refill : refills) {
    if (refill.empty()) return;
    const Database::Excursion seen = database_.excursion(refill, queries, {});
    // The schema may refuse the rows, which says nothing of the queries.
    const auto is_refused = [](const Result& result) { return !result.ok() && !result.engine_at_fault(); };
    if (std::ranges::any_of(seen.of_preparation, is_refused)) continue;
    std::vector<const Result*> results;
    results.reserve(places.size());
    for (const std::size_t place : places) results.push_back(&seen.of_queries[place]);
    std::span<const Result* const> rest = results;
    for (const auto& [source, plan] : experiments) {
      const Experiment& experiment = plan.experiment;
      const auto sides = rest.first(experiment.source.size() + experiment.follow_up.size());
      rest = rest.subspan(sides.size());
      if (source->failed) continue;
      const Observation observed = observe(experiment.expect, sides.first(experiment.source.size()),
                                           seen.of_preparation, sides.last(experiment.follow_up.size()));
      conclude_after(refill, *source, *plan.relation, plan.step, observed);
    }
  }
}

void Checker::run_deferred() {
  std::sort(deferred_.begin(), deferred_.end(), [](const Deferred& left, const Deferred& right) {
    return left.surroundings() < right.surroundings();
  });
  for (auto first = deferred_.begin(); first != deferred_.end();) {
    const Experiment& model = first->plan.experiment;
    const auto last = std::find_if(first, deferred_.end(), [&](const Deferred& other) {
      return other.surroundings() != first->surroundings();
    });
    const auto all_of_side = [&](std::vector<std::string> Experiment::* side) {
      std::vector<std::string> queries;
      for (const Deferred& each : std::span(first, last))
        queries.insert(queries.end(), (each.plan.experiment.*side).begin(),
                       (each.plan.experiment.*side).end());
      return queries;
    };
    database_.limit_queries(std::ranges::max_element(first, last, {}, [](const Deferred& each) {
                              return each.source->most_steps;
                            })->source->most_steps);
    // Without settings of their own, the sources have run already.
    const bool has_settings = !model.settings.empty();
    const Database::Excursion before = has_settings
                                           ? run_sources(model, all_of_side(&Experiment::source), database_)
                                           : Database::Excursion();
    const Database::Excursion after = run_follow_ups(model, all_of_side(&Experiment::follow_up), database_);
    const Result* next_source = before.of_queries.data();
    const Result* next_follow_up = after.of_queries.data();
    for (const auto& [source, plan] : std::span(first, last)) {
      const Experiment& experiment = plan.experiment;
      const std::vector<const Result*> of_source =
          has_settings ? take(next_source, experiment.source.size()) : results_of(experiment.source);
      const std::vector<const Result*> of_follow_up = take(next_follow_up, experiment.follow_up.size());
      if (!source->failed)
        conclude(*source, *plan.relation, plan.step,
                 observe(experiment.expect, of_source, after.of_preparation, of_follow_up));
    }
    first = last;
  }
  deferred_.clear();
}

}  // namespace emifuzz::oracles::sql
