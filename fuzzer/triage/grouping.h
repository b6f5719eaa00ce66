#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "fuzzer/triage/overview.h"

/// These functions move stored findings between groups, on disk too. Every id that was listed goes on naming
/// findings, and all findings of a group have its mark.
namespace emifuzz::fuzzer::triage {

/// A decision of a person pins the findings, so that no later grouping takes it back.
enum class Decider : std::uint8_t { evidence, person };

/// Returns the ids that name these groups, or have named their findings.
std::set<std::string> ids_in_use(const std::vector<Group>& groups);
/// Returns the id for a new group, which is the finding's bucket unless that is `taken`.
std::string unused_id(const corpus::Finding& finding, const std::set<std::string>& taken);

/// Returns the mark that a person has given the group. That of `survey` may come from `--known`.
corpus::Mark stored_mark(const Group& group);
void set_mark(Group& group, const corpus::Mark& mark);
/// Says whether the evidence may join two groups without going against what a person has said.
bool may_join(const Group& left, const Group& right);

/// The mark of `into` goes first, and its note tells of another that it replaces.
void join(Group& into, Group other, Decider decider);
/// Returns a new group of the members that leave, which must be some and not all.
Group split(Group& group, const std::function<bool(const corpus::Finding&)>& leaves,
            const std::vector<Group>& all, Decider decider);

/// Moves the findings that a person has pinned in another folder's group to `into`, which is one of `all`.
/// Those that are pinned here stay. It may leave groups empty.
void copy_pins(const Group& model, Group& into, std::vector<Group>& all);

/// Groups the findings anew, by their clues and releases.
void regroup(std::vector<Group>& groups);

}  // namespace emifuzz::fuzzer::triage
