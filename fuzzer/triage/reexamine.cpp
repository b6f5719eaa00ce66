#include "fuzzer/triage/reexamine.h"

#include <algorithm>
#include <map>
#include <stdexcept>

#include <fmt/format.h>

#include "corpus/campaign_folder.h"
#include "fuzzer/triage/grouping.h"
#include "fuzzer/triage/reduce.h"
#include "fuzzer/triage/releases.h"

namespace emifuzz::fuzzer::triage {
namespace {

using corpus::State;

/// A failure that comes only now and then must not be called fixed.
CaseResult replay_until_it_fails(Replayer& replayer, const Replayable& replayable) {
  CaseResult result = replayer.replay(replayable);
  for (unsigned tries = 1; tries < kConfirmationTries && result.status == CaseStatus::passes; ++tries)
    result = replayer.replay(replayable);
  if (result.status == CaseStatus::tool_error) throw std::runtime_error(result.reason);
  return result;
}

/// The note keeps what a person has said.
void change_state(Group& group, State state, const std::string& reason) {
  const corpus::Mark mark = stored_mark(group);
  std::string before = mark.note;
  if (mark.state != State::fresh && mark.state != State::fixed)
    before = fmt::format("was {}{}{}", name_of(mark.state), before.empty() ? "" : ": ", before);
  set_mark(group, {state, before.empty() ? reason : reason + "; " + before});
}

}  // namespace

Reexamination reexamine(std::vector<Group>& groups, const ReexamineOptions& options) {
  Reexamination outcome;
  Replayer replayer;
  const std::size_t count = groups.size();
  for (std::size_t place = 0; place < count; ++place) {
    options.on_progress(fmt::format("replaying group {} of {}", place + 1, count));
    Group& group = groups[place];
    std::set<std::string> passing;
    std::string version;
    bool fails = false;
    bool fails_on_new_build = false;
    for (corpus::StoredFinding& member : group.members) {
      corpus::Finding& finding = member.finding;
      const corpus::Finding before = finding;
      const CaseResult result = replay_until_it_fails(replayer, options.replayable_of(member));
      const bool is_new_build = record_release(finding, result) || options.is_new_build;
      if (result.status == CaseStatus::cannot_tell) {
        outcome.undecided.push_back(fmt::format("{}: {}", finding.id, result.reason));
        continue;
      }
      version = result.target.version;
      if (result.status == CaseStatus::fails) {
        fails = true;
        fails_on_new_build |= is_new_build && !has_newer_result(finding, version, /*fails=*/false);
        update_clues(replayer.domain(), finding, options.watches_blocks);
        if (is_new_build) finding.last_seen = {version, result.target.build, corpus::utc_now()};
      } else if (is_new_build && !has_newer_result(finding, version, /*fails=*/true)) {
        passing.insert(finding.id);
      }
      if (finding != before) corpus::revise_finding(member);
    }
    outcome.failing += fails ? 1 : 0;
    const State state = stored_mark(group).state;
    const auto mark_fixed = [&](Group& fixed) {
      if (state == State::fixed || state == State::invalid) return;
      change_state(fixed, State::fixed, "passes on " + version);
      outcome.fixed.push_back(fixed.id);
    };
    // A group that a person has put together stays whole.
    const auto is_fixed = [&](const corpus::Finding& finding) {
      return passing.contains(finding.id) && !finding.is_pinned;
    };
    std::optional<Group> part;
    if (passing.size() == group.members.size()) {
      mark_fixed(group);
    } else if (fails && std::ranges::any_of(group.members, is_fixed, &corpus::StoredFinding::finding)) {
      mark_fixed(part.emplace(split(group, is_fixed, groups, Decider::evidence)));
    }
    if (state == State::fixed && fails_on_new_build) {
      change_state(group, State::fresh, "fails again on " + version);
      outcome.returned.push_back(group.id);
    }
    if (part) groups.push_back(std::move(*part));
  }
  return outcome;
}

}  // namespace emifuzz::fuzzer::triage
