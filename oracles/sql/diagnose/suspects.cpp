#include <algorithm>
#include <map>

#include "mutators/sql/shrink/passes.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/printer.h"
#include "oracles/sql/diagnose/diagnose.h"
#include "oracles/sql/reduce/reducer.h"

namespace emifuzz::oracles::sql {
namespace {

constexpr std::size_t kMostTries = 300;
constexpr std::size_t kMostNeighbours = 40;
/// Many neighbours take the faulty path too, and hold only because their rows hide it.
constexpr unsigned kTimes = 14;

/// Returns the nearest neighbours first.
std::vector<Script> holding_neighbours(const Failure& failure, Database& database,
                                       const m::Dialect& dialect) {
  std::optional<Derivation> derivation = derivation_of(failure, database.syntax());
  if (!derivation) return {};
  const Step& step = derivation->step;
  std::multimap<std::size_t, Script, std::greater<>> by_size;
  std::size_t tries = 0;
  const auto note = [&](const m::Candidate& candidate) {
    ++tries;
    const Node smaller =
        m::parse_statement(m::print(candidate.query(), database.syntax()), database.syntax()).tree;
    if (smaller != candidate.query() || !smaller.is(Kind::select)) return false;
    database.replace_set_up(candidate.set_up_text(database.syntax()));
    const Evidence evidence =
        judge(smaller, {step.relation, std::max(candidate.site(), 1), step.variant, candidate.arguments()},
              database, dialect);
    if (evidence.seen.outcome == Outcome::holds)
      by_size.emplace(m::complexity(candidate.tree()),
                      script_of(evidence.experiment, step.relation, database.set_up()));
    return false;
  };
  m::shrink(std::move(derivation->current), database.language(), note, [&] { return tries >= kMostTries; });
  std::vector<Script> scripts;
  for (auto& [size, script] : by_size)
    if (scripts.size() < kMostNeighbours) scripts.push_back(std::move(script));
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
