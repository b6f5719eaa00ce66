#include "fuzzer/triage/overview.h"

#include <algorithm>
#include <tuple>

#include "corpus/campaign_folder.h"
#include "corpus/errors.h"
#include "fuzzer/triage/grouping.h"

namespace emifuzz::fuzzer::triage {
using corpus::StoredFinding;

std::set<std::string> Group::former_ids() const {
  std::set<std::string> ids;
  for (const StoredFinding& member : members)
    ids.insert(member.finding.former_groups.begin(), member.finding.former_groups.end());
  return ids;
}

bool Group::is_pinned() const {
  return std::ranges::any_of(members, [](const StoredFinding& member) { return member.finding.is_pinned; });
}

void Group::sort() {
  std::ranges::sort(members, {}, [](const StoredFinding& member) {
    return std::pair(member.finding.evidence.repro.size(), member.finding.id);
  });
}

void count_groups(std::vector<Group>& groups, const corpus::Ledger& ledger) {
  std::set<std::string> counted;
  for (const Group& group : groups) counted.insert(group.id);
  for (Group& group : groups) {
    corpus::GroupRecord kept;
    for (const StoredFinding& member : group.members) kept.add(member.finding);
    corpus::GroupRecord all;
    const auto add = [&](const std::string& id) {
      if (const auto record = ledger.groups.find(id); record != ledger.groups.end()) all += record->second;
    };
    add(group.id);
    for (const std::string& id : group.former_ids())
      if (counted.insert(id).second) add(id);
    // The ledger also counts what was not kept, but it is saved less often than findings are.
    group.record = all.reduced >= kept.reduced ? all : kept;
    for (const StoredFinding& member : group.members) group.record.see(member.finding);
  }
  std::ranges::sort(groups, {},
                    [](const Group& group) { return std::tie(group.record.first_cpu_seconds, group.id); });
}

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
  return groups.empty() && known_groups.empty() && std::ranges::any_of(pending, is_unmarked);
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
  for (auto& [id, members] : by_group) {
    Group& group = overview.groups.emplace_back(Group{.id = id, .members = std::move(members)});
    group.sort();
    group.mark = stored_mark(group);
  }
  count_groups(overview.groups, ledger);
  for (Group& group : overview.groups)
    if (group.record.known && group.mark.state == corpus::State::fresh)
      group.mark.state = corpus::State::known;
  for (const auto& [id, record] : ledger.groups)
    if (record.known && record.reduced + record.alike > 0) overview.known_groups[id] = record;
  overview.builds = std::move(ledger.builds);
  overview.timeline = std::move(ledger.timeline);
  return overview;
}

}  // namespace emifuzz::fuzzer::triage
