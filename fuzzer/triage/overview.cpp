#include "fuzzer/triage/overview.h"

#include <algorithm>
#include <tuple>

#include "corpus/campaign_folder.h"
#include "corpus/errors.h"

namespace emifuzz::fuzzer::triage {
namespace {

using corpus::StoredFinding;

Group make_group(const std::string& id, std::vector<StoredFinding> members, const corpus::Ledger& ledger) {
  std::ranges::sort(members, {}, [](const StoredFinding& member) {
    return std::pair(member.finding.evidence.repro.size(), member.finding.id);
  });
  Group group{.id = id};
  for (const auto& [folder, finding] : members) {
    group.record.add(finding);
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
  const auto is_new = [](const Group& group) { return group.mark.state == corpus::State::fresh; };
  const auto is_new_and_failed_again = [&](const StoredFinding& stored) {
    return is_unmarked(stored) && stored.finding.confirmation.reproduced > 0;
  };
  if (std::ranges::any_of(groups, is_new) || std::ranges::any_of(flaky, is_new_and_failed_again)) return true;
  // Where bugs are known, what waits for the reducer is most likely more of them.
  return groups.empty() && known_groups == 0 && std::ranges::any_of(pending, is_unmarked);
}

Overview survey(const corpus::Path& root) {
  if (!corpus::is_campaign(root) && !corpus::is_collection(root))
    corpus::refuse_folder(root, "holds no findings folder");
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
  std::ranges::sort(overview.groups, {},
                    [](const Group& group) { return std::tie(group.record.first_cpu_seconds, group.id); });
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
