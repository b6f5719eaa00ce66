#include "fuzzer/triage/grouping.h"

#include <algorithm>
#include <list>
#include <tuple>

#include <fmt/format.h>

#include "fuzzer/triage/known.h"

namespace emifuzz::fuzzer::triage {
namespace {

using corpus::Mark;
using corpus::StoredFinding;

/// A finding takes its old id along only if no group is left to have it.
void move_to(const std::string& id, StoredFinding& stored, Decider decider, bool takes_id = true) {
  corpus::Finding& finding = stored.finding;
  const bool is_pinned = finding.is_pinned || decider == Decider::person;
  if (finding.group == id && finding.is_pinned == is_pinned) return;
  finding.bucket = finding.own_bucket();
  if (takes_id) finding.former_groups.push_back(finding.group);
  finding.group = id;
  std::erase(finding.former_groups, id);
  finding.is_pinned = is_pinned;
  corpus::revise_finding(stored);
}

/// Adds a set of findings to the cluster that has their cause, and then joins whatever has come close to
/// that.
void add_cluster(std::list<Group>& clusters, Group added) {
  while (Group* other = best_match(clusters, added.members, [&](const Group& each) {
                          return may_join(each, added);
                        }).group) {
    std::ranges::move(other->members, std::back_inserter(added.members));
    clusters.remove_if([&](const Group& each) { return &each == other; });
  }
  clusters.push_back(std::move(added));
}

/// The finding that says most about the id of its cluster sorts first.
auto seniority(const StoredFinding& stored) {
  const corpus::Finding& finding = stored.finding;
  return std::tuple(!finding.is_pinned, finding.mark.value_or(Mark()) == Mark(),
                    !finding.former_groups.empty(), finding.found_at, finding.cpu_seconds, finding.id);
}

}  // namespace

std::set<std::string> ids_in_use(const std::vector<Group>& groups) {
  std::set<std::string> ids;
  for (const Group& group : groups) {
    ids.insert(group.id);
    ids.merge(group.former_ids());
  }
  return ids;
}

std::string unused_id(const corpus::Finding& finding, const std::set<std::string>& taken) {
  std::string id = finding.own_bucket();
  while (taken.contains(id)) id = "g" + corpus::digest(id + finding.id).substr(0, 8);
  return id;
}

Mark stored_mark(const Group& group) {
  for (const StoredFinding& member : group.members)
    if (member.finding.mark.value_or(Mark()) != Mark()) return *member.finding.mark;
  return {};
}

void set_mark(Group& group, const Mark& mark) {
  group.mark = mark;
  for (auto& [folder, finding] : group.members) {
    if (finding.mark.value_or(Mark()) == mark) continue;
    corpus::save_mark(folder, mark);
    finding.mark = mark;
  }
}

bool may_join(const Group& left, const Group& right) {
  if (left.is_pinned() && right.is_pinned()) return false;
  const Mark ours = stored_mark(left);
  const Mark theirs = stored_mark(right);
  // A finding that nobody has looked at must not come to pass for fixed.
  const auto takes_in = [](const Mark& mark, const Mark& other) {
    return other == Mark() && mark.state != corpus::State::fixed;
  };
  return ours == theirs || takes_in(ours, theirs) || takes_in(theirs, ours);
}

void join(Group& into, Group other, Decider decider) {
  Mark mark = stored_mark(into);
  if (const Mark theirs = stored_mark(other); mark == Mark()) {
    mark = theirs;
  } else if (theirs != Mark() && theirs != mark) {
    mark.note += fmt::format("{}{} was {}{}{}", mark.note.empty() ? "" : "; ", other.id,
                             name_of(theirs.state), theirs.note.empty() ? "" : ": ", theirs.note);
  }
  std::ranges::move(other.members, std::back_inserter(into.members));
  for (StoredFinding& member : into.members) move_to(into.id, member, decider);
  into.sort();
  set_mark(into, mark);
}

Group split(Group& group, const std::function<bool(const corpus::Finding&)>& leaves,
            const std::vector<Group>& all, Decider decider) {
  const std::set<std::string> taken = ids_in_use(all);
  const Mark mark = stored_mark(group);
  Group other;
  std::erase_if(group.members, [&](const StoredFinding& member) {
    const bool is_leaving = leaves(member.finding);
    if (is_leaving) other.members.push_back(member);
    return is_leaving;
  });
  // Findings that came from another group get its id back.
  const std::set<std::string> staying = group.former_ids();
  for (const std::string& id : other.smallest().finding.former_groups)
    if (!staying.contains(id) && std::ranges::count(all, id, &Group::id) == 0) other.id = id;
  if (other.id.empty()) other.id = unused_id(other.smallest().finding, taken);
  for (StoredFinding& member : other.members)
    std::erase_if(member.finding.former_groups, [&](const std::string& id) { return staying.contains(id); });
  for (Group* part : {&other, &group}) {
    for (StoredFinding& member : part->members) move_to(part->id, member, decider, /*takes_id=*/false);
    set_mark(*part, mark);
  }
  return other;
}

void copy_pins(const Group& model, Group& into, std::vector<Group>& all) {
  const auto follows = [&](const StoredFinding& ours) {
    return !ours.finding.is_pinned && std::ranges::any_of(model.members, [&](const StoredFinding& theirs) {
      return theirs.finding.is_pinned && theirs.finding.id == ours.finding.id;
    });
  };
  for (Group& group : all) {
    std::vector<StoredFinding> moving;
    std::ranges::copy_if(group.members, std::back_inserter(moving), follows);
    std::erase_if(group.members, follows);
    const bool is_emptied = group.members.empty();
    for (StoredFinding& member : moving) {
      move_to(into.id, member, Decider::person, /*takes_id=*/is_emptied);
      into.members.push_back(std::move(member));
    }
  }
  into.sort();
}

void regroup(std::vector<Group>& groups) {
  std::set<std::string> taken = ids_in_use(groups);
  std::list<Group> clusters;
  Group loose;
  for (Group& group : groups) {
    // Findings that were added after a mark may lack it.
    if (const Mark mark = stored_mark(group); mark != Mark()) set_mark(group, mark);
    Group pinned;
    for (StoredFinding& member : group.members)
      (member.finding.is_pinned ? pinned : loose).members.push_back(std::move(member));
    if (!pinned.members.empty()) clusters.push_back(std::move(pinned));
  }
  // The smallest findings have the least in them that is not their cause, so they go first.
  loose.sort();
  for (StoredFinding& stored : loose.members) add_cluster(clusters, {.members = {std::move(stored)}});

  for (Group& cluster : clusters) std::ranges::sort(cluster.members, {}, seniority);
  clusters.sort([](const Group& left, const Group& right) {
    return seniority(left.members.front()) < seniority(right.members.front());
  });
  groups.clear();
  std::set<std::string> given;
  for (Group& cluster : clusters) {
    for (const StoredFinding& member : cluster.members)
      if (cluster.id.empty() && given.insert(member.finding.group).second) cluster.id = member.finding.group;
    if (cluster.id.empty())
      cluster.id = *taken.insert(unused_id(cluster.members.front().finding, taken)).first;
  }
  for (Group& cluster : clusters) {
    for (StoredFinding& member : cluster.members)
      move_to(cluster.id, member, Decider::evidence, /*takes_id=*/!given.contains(member.finding.group));
    cluster.sort();
    set_mark(cluster, stored_mark(cluster));
    groups.push_back(std::move(cluster));
  }
}

}  // namespace emifuzz::fuzzer::triage
