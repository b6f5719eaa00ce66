#include <algorithm>

#include "oracles/sql/diagnose/diagnose.h"
#include "oracles/sql/diagnose/neighbours.h"

namespace emifuzz::oracles::sql {
namespace {

constexpr std::size_t kMostNeighbours = 40;
/// Many neighbours take the faulty path too, and hold only because their rows hide it.
constexpr unsigned kTimes = 14;

std::vector<Script> holding_neighbours(const Failure& failure, Database& database,
                                       const m::Dialect& dialect) {
  std::vector<Script> scripts;
  for_each_neighbour(failure, database, dialect, [&](const Script& script) {
    if ((script.expect != Expectation::runs || failure.relation == kRuns) &&
        run_script(script, database).outcome == Outcome::holds)
      scripts.push_back(script);
    return true;
  });
  // The longest are the nearest.
  std::ranges::sort(scripts, std::greater(),
                    [](const Script& script) { return std::pair(print(script).size(), print(script)); });
  scripts.resize(std::min(scripts.size(), kMostNeighbours));
  return scripts;
}

}  // namespace

Spectrum spectrum_of(const Failure& reduced, const Failure& first, Database& judging,
                     const m::Dialect& dialect, targets::sql::Engine& watched, Database observed) {
  const std::vector<Script> neighbours = holding_neighbours(reduced, judging, dialect);
  if (neighbours.empty()) return {};
  std::vector<Script> violating;
  for (const Failure* failure : {&reduced, &first}) {
    std::optional<Script> script = parse_script(m::split(failure->repro, judging.syntax()));
    if (script && (failure == &reduced || first.repro != reduced.repro))
      violating.push_back(std::move(*script));
  }
  const auto run_and_close = [&](const Script& script) {
    run_script(script, observed);
    observed.run_from_scratch({});
  };
  // This first run uses up what an engine does only once, such as raising its allocator's high-water marks.
  for (const Script& script : violating) run_and_close(script);
  watched.take_blocks(kTimes);
  const auto blocks_of = [&](const Script& script) {
    run_and_close(script);
    return watched.take_blocks(kTimes);
  };
  Spectrum spectrum{.times = kTimes};
  for (const Script& script : violating) spectrum.violating.push_back(blocks_of(script));
  for (const Script& script : neighbours) spectrum.holding.push_back(blocks_of(script));
  return spectrum;
}

}  // namespace emifuzz::oracles::sql
