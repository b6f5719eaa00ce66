#include <algorithm>

#include <fmt/format.h>

#include "corpus/campaign_folder.h"
#include "corpus/errors.h"
#include "fuzzer/cli/commands/commands.h"
#include "fuzzer/report/words.h"
#include "fuzzer/triage/grouping.h"
#include "fuzzer/triage/records.h"
#include "fuzzer/triage/reexamine.h"
#include "fuzzer/triage/releases.h"

namespace emifuzz::fuzzer::cli {
namespace {

using triage::Group;

corpus::StoredFinding find_filed(const Context& context, const std::string& name) {
  corpus::StoredFinding stored = context.find_finding(name);
  if (stored.finding.stage == corpus::Stage::pending) {
    throw corpus::BadInput(fmt::format("{}: is in no group yet; first run: emifuzz reduce {}",
                                       stored.finding.id, report::shell_word(stored.folder.string())));
  }
  return stored;
}

/// Returns the groups beside a finding. One that is flaky or in no folder of findings is a group by itself.
std::vector<Group> groups_around(const corpus::StoredFinding& stored) {
  const std::optional<corpus::Path> root = corpus::root_of(stored.folder);
  if (root && stored.finding.stage == corpus::Stage::reduced) return triage::survey(*root).groups;
  return {{.id = stored.finding.group, .members = {stored}}};
}

Group& group_in(std::vector<Group>& groups, const corpus::StoredFinding& stored) {
  for (Group& group : groups)
    for (const corpus::StoredFinding& member : group.members)
      if (std::filesystem::equivalent(member.folder, stored.folder)) return group;
  throw corpus::BadInput(fmt::format("{}: is not in a group of the same folder", stored.folder.string()));
}

corpus::State state_named(const std::string& name) {
  const auto* state = std::ranges::find(corpus::kStateNames, name);
  if (state != corpus::kStateNames.end())
    return static_cast<corpus::State>(state - corpus::kStateNames.begin());
  std::vector<std::string> names(corpus::kStateNames.begin(), corpus::kStateNames.end());
  names.emplace_back(kDuplicate);
  throw corpus::BadInput(fmt::format("unknown state '{}'{}; the states are: {}", name,
                                     report::suggestion(name, names), report::join(names, ", ")));
}

/// Tries every finding on the releases that the command line names.
void try_releases(const Context& context, std::vector<Group>& groups) {
  for (const oracles::Option* option : context.given(oracles::Option::Role::release)) {
    for (const std::string& release : context.options.declared.at(option->name)) {
      context.console.progress("trying " + release);
      triage::Replayer replayer;
      for (Group& group : groups) {
        for (corpus::StoredFinding& member : group.members) {
          if (context.system_named(member.finding.target.name).option_for(oracles::Option::Role::release) !=
              option)
            continue;
          triage::Replayable replayable = replayable_of(context, member);
          if (!replayable.refusal.empty()) throw corpus::BadInput(replayable.refusal);
          replayable.options.release = normalised(*option, release);
          const triage::CaseResult result = replayer.replay(replayable);
          if (replayer.missed_a_target()) throw corpus::BadInput(result.reason);
          if (result.status == triage::CaseStatus::tool_error) throw std::runtime_error(result.reason);
          if (triage::record_release(member.finding, result)) corpus::revise_finding(member);
        }
      }
    }
  }
}

}  // namespace

ExitStatus mark(const Context& context) {
  const Options& options = context.options;
  const bool is_duplicate = options.state == kDuplicate;
  const corpus::State state = is_duplicate ? corpus::State::fresh : state_named(options.state);
  if (is_duplicate != options.duplicate_of.has_value())
    throw corpus::BadInput(
        "the state duplicate and --of go together: emifuzz mark GROUP duplicate --of OTHER");
  const corpus::StoredFinding stored = find_filed(context, options.inputs.front());
  std::vector<Group> groups = groups_around(stored);
  Group* group = &group_in(groups, stored);
  if (options.duplicate_of) {
    Group& original = group_in(groups, find_filed(context, *options.duplicate_of));
    if (&original == group)
      throw corpus::BadInput(
          fmt::format("{} and {} are one group already", options.inputs.front(), *options.duplicate_of));
    triage::join(original, *group, triage::Decider::person);
    group = &original;
    if (!options.note.empty())
      triage::set_mark(original,
                       {original.mark.state,
                        original.mark.note + (original.mark.note.empty() ? "" : "; ") + options.note});
  } else {
    group->mark = {state, options.note};
    for (const corpus::StoredFinding& member : group->members) corpus::save_mark(member.folder, group->mark);
  }
  report::Marking marking{.mark = group->mark, .group = group->id, .has_joined = is_duplicate};
  for (const corpus::StoredFinding& member : group->members) marking.folders.push_back(member.folder);
  context.print(marking);
  return ExitStatus::nothing_found;
}

ExitStatus split(const Context& context) {
  const std::vector<std::string>& names = context.options.inputs;
  const corpus::StoredFinding first = find_filed(context, names.front());
  std::vector<Group> groups = groups_around(first);
  Group& group = group_in(groups, first);
  const std::string id = group.id;
  std::set<std::string> leaving;
  for (const std::string& name : names) {
    const corpus::StoredFinding named = find_filed(context, name);
    if (&group_in(groups, named) != &group)
      throw corpus::BadInput(fmt::format("{} and {} are in different groups already", names.front(), name));
    const auto is_named = [&](const std::string& each) { return each.starts_with(name); };
    if (is_named(id)) {
      std::vector<std::string> kept;
      for (const corpus::StoredFinding& member : group.members) kept.push_back(member.finding.id);
      throw corpus::BadInput(
          fmt::format("{} is the group itself; name those of its findings that leave it: {}", name,
                      report::join(kept, ", ")));
    }
    leaving.insert(named.finding.id);
    for (const corpus::StoredFinding& member : group.members)
      if (std::ranges::any_of(member.finding.former_groups, is_named)) leaving.insert(member.finding.id);
  }
  if (leaving.size() == group.members.size())
    throw corpus::BadInput(fmt::format("no finding would be left in {}", id));
  const corpus::Path root = corpus::root_of(group.smallest().folder).value();
  const std::string other =
      triage::split(
          group, [&](const corpus::Finding& finding) { return leaving.contains(finding.id); }, groups,
          triage::Decider::person)
          .id;
  report::Listing listing{triage::survey(root)};
  std::erase_if(listing.overview.groups,
                [&](const Group& each) { return each.id != id && each.id != other; });
  listing.overview = {.root = root, .groups = std::move(listing.overview.groups)};
  context.print(listing);
  return ExitStatus::nothing_found;
}

ExitStatus regroup(const Context& context) {
  const corpus::Path root = context.options.out;
  std::optional<corpus::CampaignFolder> campaign;
  if (corpus::is_campaign(root)) campaign.emplace(root, corpus::load_campaign(root).target);
  triage::Overview overview = survey_and_complain(context, root);
  const std::size_t before = overview.groups.size();

  // The releases on the command line are the others, and not the one on which the clues are collected.
  Options own = context.options;
  for (const oracles::Option* option : context.given(oracles::Option::Role::release))
    own.declared.erase(option->name);
  const Context on_own{own, context.systems, context.console};
  const auto replayable = [&](const corpus::StoredFinding& stored) {
    if (!campaign) return replayable_of(on_own, stored);
    const corpus::CampaignState& state = campaign->state();
    const oracles::System& system = context.system_named(state.target.name);
    const oracles::DomainOptions target =
        triage::replay_options(system, state.target, {}, on_own.domain_options(system));
    context.require_trust(root, triage::untrusted_in_target(system, root, state));
    context.require_trust(stored.folder, triage::untrusted_on_target(system, stored, target));
    return triage::on_target(system, target, stored.finding.evidence.flags, stored.finding);
  };
  const triage::Reexamination outcome = triage::reexamine(
      overview.groups, {.replayable_of = replayable,
                        .watches_blocks = !context.options.no_breakpoints,
                        .on_progress = [&](const std::string& line) { context.console.progress(line); }});
  for (const std::string& line : outcome.undecided) context.console.complain(line);
  try_releases(context, overview.groups);
  triage::regroup(overview.groups);

  context.console.line(
      fmt::format("{} became {}{}", report::counted(before, "group"), overview.groups.size(),
                  outcome.fixed.empty() ? "" : fmt::format("; {} now marked fixed", outcome.fixed.size())));
  context.print(report::Listing{triage::survey(root)});
  return overview.errors.empty() && outcome.undecided.empty() ? ExitStatus::nothing_found
                                                              : ExitStatus::unusable;
}

}  // namespace emifuzz::fuzzer::cli
