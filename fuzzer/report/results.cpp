#include "fuzzer/report/results.h"

#include "fuzzer/report/words.h"

namespace emifuzz::fuzzer::report {

std::string replay_command(const corpus::Path& folder) {
  const std::string path = folder.string();
  return "emifuzz replay " + shell_word(path.starts_with('-') ? "./" + path : path);
}

corpus::Counts groups_by_relation(const triage::Overview& overview) {
  corpus::Counts groups;
  for (const triage::Group& group : overview.groups)
    for (const auto& [relation, count] : group.record.relations) ++groups[relation];
  return groups;
}

}  // namespace emifuzz::fuzzer::report
