#include "fuzzer/campaign/walk.h"

#include <string>

#include "corpus/files.h"

namespace emifuzz::fuzzer::campaign {

corpus::Walk walk_through(const oracles::Configurations& configurations, const corpus::Walk& earlier) {
  const auto& array = configurations.array();
  std::string rows = std::to_string(configurations.strength());
  for (std::size_t row = 0; row < array.rows.size(); ++row)
    for (const std::string& value : configurations.values_of(row)) rows += std::to_string(row) + value + '\n';
  const corpus::Walk walk{configurations.name(), configurations.strength(), corpus::digest(rows),
                          array.rows.size(),     array.paired_rows(),       array.tuples};
  return walk.digest == earlier.digest ? earlier : walk;
}

void advance(corpus::Walk& walk, const oracles::Configurations& configurations, corpus::Counts& counters) {
  const std::size_t before = walk.rows_run.size();
  for (std::size_t row = 0; row < walk.rows; ++row)
    if (counters.erase(std::string(oracles::Configurations::kCounterPrefix) + std::to_string(row)) != 0)
      walk.rows_run.insert(row);
  if (walk.rows_run.size() > before) walk.tuples_covered = configurations.tuples_in(walk.rows_run);
}

}  // namespace emifuzz::fuzzer::campaign
