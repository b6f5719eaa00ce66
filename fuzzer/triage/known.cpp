#include "fuzzer/triage/known.h"

namespace emifuzz::fuzzer::triage {

void KnownBugs::add(const Overview& overview) {
  for (const Group& group : overview.groups)
    if (group.mark.state != corpus::State::fixed) groups.push_back(group);
}

void KnownBugs::add(const corpus::Ledger& ledger) {
  for (const auto& [id, record] : ledger.groups) {
    if (!record.known) continue;
    Group& group = groups.emplace_back(Group{.id = id});
    for (const std::string& bucket : record.buckets.empty() ? std::set{id} : record.buckets)
      group.members.push_back({.finding = {.group = id, .title = record.title, .bucket = bucket}});
  }
}

}  // namespace emifuzz::fuzzer::triage
