#include "oracles/sql/load/optimizer_switch.h"

#include <algorithm>

namespace emifuzz::oracles::sql {

bool optimizer_switch_has_effect(Database database) {
  const std::vector<std::string> table = {"CREATE TABLE t(a INT, b INT)"};
  const std::vector<std::string> plan = {
      "EXPLAIN SELECT x.a FROM (SELECT a, b FROM t) AS x, t AS y WHERE x.a = y.b AND x.b > 1 + 1"};
  const std::vector<Result> results =
      database.run_from_scratch(concatenate({table, plan, database.language().optimizer_off, plan}));
  // `Database::accepts` runs some scripts on the engine as it is, so neither table nor switch may stay.
  database.run_from_scratch({});
  return std::ranges::all_of(results, &Result::ok) && results[1].rows != results.back().rows;
}

}  // namespace emifuzz::oracles::sql
