#include "oracles/sql/check/relations/lists.h"

namespace emifuzz::oracles::sql {

Experiment integrity_experiment() {
  return {Expectation::equal, {"PRAGMA integrity_check"}, {"SELECT 'ok'"}};
}

// Neither relation is drawn for a query: the checker asks them of every statement and of every database.
std::vector<Relation> validity() {
  return {
      {.info = {kRuns, kValidity,
                "no statement crashes, hangs, or meets an internal error or a corrupt database",
                "the script does not edit the engine's own tables"},
       .weight = 0,
       .applies = is_whole_query,
       .derive = [](const Subject& subject, const Node&, const Step&) -> Derived {
         return Experiment{Expectation::runs, {subject.sql}};
       },
       .understanding = Understanding::text},
      {.info = {kIntegrity, kValidity, "PRAGMA integrity_check finds nothing", "as for runs"},
       .weight = 0,
       .applies = is_whole_query,
       .derive = [](const Subject&, const Node&, const Step&) -> Derived { return integrity_experiment(); },
       .understanding = Understanding::text,
       .needs = {Capability::integrity_check}},
  };
}

}  // namespace emifuzz::oracles::sql
