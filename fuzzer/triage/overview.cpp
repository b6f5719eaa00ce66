#include "fuzzer/triage/overview.h"

#include <algorithm>
#include <tuple>

#include <fmt/core.h>

#include "corpus/campaign_folder.h"
#include "corpus/errors.h"

namespace emifuzz::fuzzer::triage {
namespace {

using corpus::StoredFinding;

Group make_group(const std::string& id, std::vector<StoredFinding> members, const corpus::Ledger& ledger) {
  std::sort(members.begin(), members.end(), [](const StoredFinding& left, const StoredFinding& right) {
    return std::pair(left.finding.evidence.repro.size(), left.finding.id) <
           std::pair(right.finding.evidence.repro.size(), right.finding.id);
  });
  Group group{.id = id, .record = {.first_cpu_seconds = members.front().finding.cpu_seconds}};
  for (const auto& [folder, finding] : members) {
    ++group.record.reduced;
    ++group.record.relations[finding.first_relation()];
    for (const std::string& origin : finding.origins) ++group.record.origins[origin];
    group.record.first_cpu_seconds = std::min(group.record.first_cpu_seconds, finding.cpu_seconds);
    if (finding.mark && group.mark == corpus::Mark()) group.mark = *finding.mark;
  }
  // The ledger also counts what was not kept, but it is saved less often than findings are.
  if (const auto known = ledger.groups.find(id);
      known != ledger.groups.end() && known->second.reduced >= group.record.reduced)
    group.record = known->second;
  if (group.record.known && group.mark.state == corpus::State::fresh) group.mark.state = corpus::State::known;
  group.members = std::move(members);
  return group;
}

}  // namespace

std::size_t Overview::findings() const {
  std::size_t count = 0;
  for (const Group& group : groups) count += group.members.size();
  return count;
}

bool Overview::has_news() const {
  const auto is_unmarked = [](const StoredFinding& stored) {
    return stored.finding.mark.value_or(corpus::Mark()).state == corpus::State::fresh;
  };
  if (std::any_of(groups.begin(), groups.end(),
                  [](const Group& group) { return group.mark.state == corpus::State::fresh; }))
    return true;
  if (std::any_of(flaky.begin(), flaky.end(), [&](const StoredFinding& stored) {
        return is_unmarked(stored) && stored.finding.confirmation.reproduced > 0;
      }))
    return true;
  // Where bugs are known, what waits for the reducer is most likely more of them.
  return groups.empty() && known_groups == 0 && std::any_of(pending.begin(), pending.end(), is_unmarked);
}

Overview survey(const corpus::Path& root) {
  if (!corpus::is_campaign(root) && !corpus::is_collection(root)) {
    if (std::filesystem::exists(corpus::shards_folder(root)))
      throw corpus::BadInput(fmt::format("{0}: holds shards; `emifuzz merge {0}` joins them", root.string()));
    throw corpus::BadInput(
        fmt::format("{}: {}", root.string(),
                    std::filesystem::exists(root) ? "holds no findings folder" : "no such folder"));
  }
  corpus::Collection collection = corpus::load_collection(root);
  Overview overview{.root = root, .errors = std::move(collection.errors)};
  corpus::Ledger ledger;
  try {
    ledger = corpus::load_ledger(root);
  } catch (const corpus::BadInput& error) {
    overview.errors.emplace_back(error.what());
  }

  std::map<std::string, std::vector<StoredFinding>> by_group;
  for (StoredFinding& stored : collection.findings) {
    switch (stored.finding.stage) {
      case corpus::Stage::reduced: by_group[stored.finding.group].push_back(std::move(stored)); break;
      case corpus::Stage::pending: overview.pending.push_back(std::move(stored)); break;
      case corpus::Stage::flaky: overview.flaky.push_back(std::move(stored)); break;
    }
  }
  for (auto& [id, members] : by_group) overview.groups.push_back(make_group(id, std::move(members), ledger));
  std::sort(overview.groups.begin(), overview.groups.end(), [](const Group& left, const Group& right) {
    return std::tie(left.record.first_cpu_seconds, left.id) <
           std::tie(right.record.first_cpu_seconds, right.id);
  });
  for (const auto& [id, record] : ledger.groups)
    if (record.known && record.reduced + record.alike > 0) ++overview.known_groups;
  overview.timeline = std::move(ledger.timeline);
  return overview;
}

void KnownBugs::add(const Overview& overview) {
  for (const Group& group : overview.groups) {
    if (group.mark.state == corpus::State::fixed) continue;
    groups.insert(group.id);
    for (const StoredFinding& member : group.members)
      signatures[member.finding.evidence.signature] = group.id;
  }
}

}  // namespace emifuzz::fuzzer::triage
