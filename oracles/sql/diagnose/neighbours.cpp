#include "oracles/sql/diagnose/neighbours.h"

#include <algorithm>
#include <set>

#include "mutators/sql/shrink/passes.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/printer.h"
#include "oracles/sql/check/judge.h"
#include "oracles/sql/reduce/reducer.h"

namespace emifuzz::oracles::sql {

void for_each_neighbour(const Failure& failure, Database& database, const m::Dialect& dialect,
                        const std::function<bool(const Script&)>& visit) {
  constexpr std::size_t kMostEdits = 400;
  std::optional<Derivation> derivation = derivation_of(failure, database.syntax());
  if (!derivation) return;
  std::vector<m::Candidate> candidates;
  const auto collect = [&](const m::Candidate& candidate) {
    candidates.push_back(candidate);
    return false;
  };
  m::shrink(std::move(derivation->current), database.language(), collect,
            [&] { return candidates.size() >= kMostEdits; });
  mutators::Random(0).shuffle(candidates);

  std::set<std::string> seen;
  for (const m::Candidate& candidate : candidates) {
    Node query = m::parse_statement(m::print(candidate.query(), database.syntax()), database.syntax()).tree;
    if (query != candidate.query() || !query.is(Kind::select)) continue;
    m::adapt(query, database.syntax());
    m::number(query);
    if (std::vector<std::string> set_up = candidate.set_up_text(database.syntax());
        set_up != database.set_up())
      database.replace_set_up(std::move(set_up));
    const Step step{derivation->step.relation, std::max(candidate.site(), 1), derivation->step.variant,
                    candidate.arguments()};
    const auto derived = derive_on(query, step, database, dialect);
    const auto* experiment = std::get_if<Experiment>(&derived);
    const Script script =
        script_of(experiment != nullptr ? *experiment
                                        : Experiment{Expectation::runs, {m::spell(query, database.syntax())}},
                  step.relation, database.set_up());
    if (seen.insert(print(script)).second && !visit(script)) return;
  }
}

}  // namespace emifuzz::oracles::sql
