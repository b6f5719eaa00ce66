#include "fuzzer/triage/archive.h"

#include <algorithm>
#include <map>

#include "corpus/errors.h"
#include "fuzzer/triage/grouping.h"
#include "fuzzer/triage/releases.h"

namespace emifuzz::fuzzer::triage {
namespace {

using corpus::State;
using corpus::StoredFinding;

constexpr const char* kHasReturned = "was marked fixed, and has returned";

std::size_t bytes_of(const StoredFinding& stored) { return stored.finding.evidence.repro.size(); }

bool is_as_on_disk(const StoredFinding& member) {
  try {
    const corpus::Finding now = corpus::load_finding(member.folder).finding;
    const corpus::Finding& then = member.finding;
    return now.group == then.group && now.mark == then.mark && now.is_pinned == then.is_pinned &&
           now.releases == then.releases;
  } catch (const corpus::BadInput&) {
    return false;
  }
}

}  // namespace

Archive::Archive(const Overview& overview, corpus::Ledger& ledger, KnownBugs known)
    : root_(overview.root), ledger_(ledger), known_(std::move(known)) {
  for (const auto& [folder, finding] : overview.flaky) flaky_signatures_.insert(finding.evidence.signature);
  // Another campaign may have given the id of one of ours to another cause.
  for (Group& theirs : known_.groups)
    if (const auto ours = std::ranges::find(overview.groups, theirs.id, &Group::id);
        ours != overview.groups.end() && linkage(ours->members, theirs.members) < kSameCause)
      theirs.id += "-known";
  take(overview.groups);
  for (const Group& group : known_.groups)
    for (const StoredFinding& member : group.members)
      if (const std::string& signature = member.finding.evidence.signature; !signature.empty())
        ledger_.signatures.try_emplace(signature, corpus::SignatureRecord{.repeats = 1, .group = group.id});
}

void Archive::take(std::vector<Group> groups) {
  groups_ = std::move(groups);
  count_groups(groups_, ledger_);
  std::map<std::string, corpus::GroupRecord> records;
  std::map<std::string, std::string> present_ids = {{"", ""}};
  for (const Group& group : known_.groups) {
    present_ids[group.id] = group.id;
    if (const auto record = ledger_.groups.find(group.id); record != ledger_.groups.end())
      (records[group.id] = record->second).known = true;
  }
  for (const Group& group : groups_) {
    present_ids[group.id] = group.id;
    (records[group.id] = group.record).known = best_match(known_.groups, group.members).group != nullptr;
  }
  for (const Group& group : groups_)
    for (const std::string& id : group.former_ids()) present_ids.try_emplace(id, group.id);
  // A group of which nothing is kept was deleted, or is known no longer. It can be found anew.
  ledger_.groups = std::move(records);
  std::erase_if(ledger_.signatures,
                [&](const auto& entry) { return !present_ids.contains(entry.second.group); });
  for (auto& [signature, record] : ledger_.signatures) record.group = present_ids[record.group];
}

bool Archive::is_current(const Group& group) {
  if (std::ranges::all_of(group.members, is_as_on_disk)) return true;
  take(survey(root_).groups);
  return false;
}

Group& Archive::add_group(const corpus::Finding& finding, const std::string& wanted_id) {
  std::set<std::string> taken = ids_in_use(groups_);
  taken.merge(ids_in_use(known_.groups));
  return groups_.emplace_back(Group{.id = taken.contains(wanted_id) ? unused_id(finding, taken) : wanted_id});
}

Filing Archive::file(corpus::Finding finding) {
  if (finding.stage == corpus::Stage::flaky) return file_flaky(finding);
  finding.bucket = finding.own_bucket();
  const std::vector<StoredFinding> alone = {{.finding = finding}};
  auto own = best_match(groups_, alone);
  if (own.group != nullptr && !is_current(*own.group)) own = best_match(groups_, alone);
  const auto known = best_match(known_.groups, alone);
  if (const Group* excuse = own.group != nullptr && ledger_.groups[own.group->id].known ? own.group
                            : known.linkage >= own.linkage                              ? known.group
                                                                                        : nullptr) {
    corpus::GroupRecord& record = ledger_.groups[excuse->id];
    record.add(finding);
    record.known = true;
    record.title = excuse->smallest().finding.title;
    record.buckets.insert(finding.bucket);
    return {.as = Filing::As::known, .group = excuse->id};
  }

  Group& group = own.group != nullptr ? *own.group : add_group(finding, finding.bucket);
  Filing filing{.as = own.group != nullptr ? Filing::As::repeat : Filing::As::new_group, .group = group.id};
  if (stored_mark(group).state == State::fixed) {
    set_mark(group, {State::fresh, kHasReturned});
    filing.as = Filing::As::returned;
  }
  ledger_.groups[group.id].add(finding);
  filing.folder = keep_if_small(std::move(finding), group);
  if (filing.folder) join_neighbours(filing);
  return filing;
}

void Archive::join_neighbours(Filing& filing) {
  while (true) {
    const auto found = std::ranges::find(groups_, filing.group, &Group::id);
    if (found == groups_.end()) return;
    Group* into = &*found;
    Group* other = best_match(groups_, into->members, [&](const Group& each) {
                     return &each != into && may_join(each, *into);
                   }).group;
    if (other == nullptr) {
      if (best_match(known_.groups, into->members).group != nullptr) ledger_.groups[into->id].known = true;
      return;
    }
    if (!is_current(*other)) return;
    const auto seniority = [&](const Group& group) {
      const corpus::GroupRecord& record = ledger_.groups[group.id];
      return std::tuple(!group.is_pinned(), stored_mark(group) == corpus::Mark(), record.first_cpu_seconds);
    };
    if (seniority(*other) < seniority(*into)) std::swap(into, other);
    filing.group = into->id;
    filing.joined.push_back(other->id);
    join(*into, *other, Decider::evidence);
    std::erase_if(groups_, [&](const Group& group) { return group.id == filing.joined.back(); });
    take(std::move(groups_));
  }
}

Group& Archive::home_for(const Group& other) {
  const auto is_in = [&](const Group& group) {
    return std::ranges::any_of(other.members, [&](const StoredFinding& theirs) {
      return std::ranges::any_of(
          group.members, [&](const StoredFinding& ours) { return ours.finding.id == theirs.finding.id; });
    });
  };
  const auto namesake = std::ranges::find(groups_, other.id, &Group::id);
  if (namesake != groups_.end() && is_in(*namesake)) return *namesake;
  if (const auto holder = std::ranges::find_if(groups_, is_in); holder != groups_.end()) {
    // A person has split these findings off since they came here.
    const bool has_left =
        other.is_pinned() && std::ranges::none_of(other.members, [&](const StoredFinding& theirs) {
          return std::ranges::any_of(holder->members, [&](const StoredFinding& ours) {
            return ours.finding.id == theirs.finding.id && ours.finding.is_pinned;
          });
        });
    return has_left ? add_group(other.smallest().finding, other.id) : *holder;
  }
  Group* alike = best_match(groups_, other.members, [&](const Group& each) {
                   return each.id == other.id || may_join(each, other);
                 }).group;
  return alike != nullptr ? *alike : add_group(other.smallest().finding, other.id);
}

void Archive::adopt(const Group& other) {
  Group* group = &home_for(other);
  const bool is_new = group->members.empty();
  if (other.is_pinned()) copy_pins(other, *group, groups_);
  for (const StoredFinding& member : other.members) {
    if (holds(member.finding.id)) continue;
    corpus::Finding finding = member.finding;
    finding.bucket = finding.own_bucket();
    finding.mark.reset();
    const auto is_from_older_build = [&](const StoredFinding& ours) {
      return !ours.finding.target.is_same_release(finding.target) &&
             !has_newer_result(ours.finding, finding.target.version, /*fails=*/true) &&
             !has_newer_result(ours.finding, finding.target.version, /*fails=*/false);
    };
    if (stored_mark(*group).state == State::fixed && other.mark.state != State::fixed &&
        std::ranges::all_of(group->members, is_from_older_build))
      set_mark(*group, {State::fresh, kHasReturned});
    if (is_new || finding.is_pinned || !finding.releases.empty()) {
      keep(std::move(finding), *group);
    } else {
      keep_if_small(std::move(finding), *group);
    }
  }
  const std::string own_id = group->id;
  std::erase_if(groups_, [](const Group& each) { return each.members.empty(); });
  const auto found = std::ranges::find(groups_, own_id, &Group::id);
  if (found == groups_.end()) return;
  group = &*found;
  // The ids that the other folder knows must name something here, whichever findings were kept.
  std::set<std::string> ids = other.former_ids();
  ids.insert(other.id);
  ids.erase(group->id);
  for (const std::string& id : group->former_ids()) ids.erase(id);
  if (!ids.empty()) {
    std::ranges::copy(ids, std::back_inserter(group->members.front().finding.former_groups));
    corpus::revise_finding(group->members.front());
  }
  if (stored_mark(*group) == corpus::Mark()) set_mark(*group, other.mark);
}

bool Archive::holds(const std::string& id) const {
  return std::filesystem::exists(corpus::stage_folder(root_, corpus::Stage::reduced) / id) ||
         std::filesystem::exists(corpus::stage_folder(root_, corpus::Stage::flaky) / id);
}

std::vector<corpus::Finding> Archive::well_known() const {
  std::vector<corpus::Finding> causes;
  for (const Group& group : groups_) {
    const corpus::GroupRecord& record = ledger_.groups.at(group.id);
    // Only a reduced failure may be passed over as known.
    if (record.known || record.reduced < kWellKnownReductions || stored_mark(group).state == State::fixed)
      continue;
    if (std::optional<corpus::Clues> core = core_of(group.members))
      causes.push_back({.group = group.id, .clues = std::move(*core)});
  }
  return causes;
}

Filing Archive::file_flaky(const corpus::Finding& finding) {
  const std::string& signature = finding.evidence.signature;
  if (flaky_signatures_.size() >= kKeptFlaky || flaky_signatures_.count(signature) >= kKeptFlakyPerSignature)
    return {Filing::As::flaky};
  flaky_signatures_.insert(signature);
  return {Filing::As::flaky, corpus::add_finding(root_, finding)};
}

std::optional<corpus::Path> Archive::keep_if_small(corpus::Finding finding, Group& group) {
  std::vector<StoredFinding>& members = group.members;
  std::vector<const StoredFinding*> rivals;
  for (const StoredFinding& member : members) {
    if (member.finding.evidence.repro == finding.evidence.repro) return std::nullopt;
    if (member.finding.own_bucket() == finding.bucket) rivals.push_back(&member);
  }
  const corpus::Mark mark = stored_mark(group);
  const std::size_t bytes = finding.evidence.repro.size();
  const std::size_t places = members.size() < kLargeGroup ? kKeptPerBucket : 1;
  if (rivals.empty()
          ? members.size() >= kFullGroup && bytes >= bytes_of(members.front())
          // Somebody may have cited the findings of a marked group.
          : mark.state != State::fresh || (rivals.size() >= places && bytes >= bytes_of(*rivals[places - 1])))
    return std::nullopt;

  // The finding for which the suspects were ranked may have to make way.
  for (const StoredFinding& member : members)
    if (finding.suspects.empty()) finding.suspects = member.finding.suspects;
  corpus::Path displaced;
  // What a person has pinned or bisected stays.
  if (rivals.size() >= places && !rivals.back()->finding.is_pinned &&
      rivals.back()->finding.releases.size() <= finding.releases.size()) {
    displaced = rivals.back()->folder;
    for (const std::string& id : rivals.back()->finding.former_groups)
      if (std::ranges::count(finding.former_groups, id) == 0) finding.former_groups.push_back(id);
  }
  corpus::Path folder = keep(std::move(finding), group);
  if (!displaced.empty()) corpus::remove_folder(displaced);
  std::erase_if(members, [&](const StoredFinding& member) { return member.folder == displaced; });
  return folder;
}

corpus::Path Archive::keep(corpus::Finding finding, Group& group) {
  finding.group = group.id;
  if (const corpus::Mark mark = stored_mark(group); mark != corpus::Mark()) finding.mark = mark;
  corpus::Path folder = corpus::add_finding(root_, finding);
  group.members.push_back({folder, std::move(finding)});
  group.sort();
  return folder;
}

}  // namespace emifuzz::fuzzer::triage
