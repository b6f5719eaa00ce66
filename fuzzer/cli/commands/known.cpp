#include <fmt/format.h>

#include "fuzzer/cli/commands/commands.h"
#include "fuzzer/report/words.h"
#include "fuzzer/triage/records.h"
#include "fuzzer/triage/reduce.h"

namespace emifuzz::fuzzer::cli {

/// Only a finding that this build fails is known, as any other would hide a new bug that is like it.
triage::KnownBugs known_bugs(const Context& context, const campaign::Settings& settings) {
  triage::KnownBugs known;
  triage::Replayer replayer;
  const auto stays_known = [&](corpus::StoredFinding& stored) {
    corpus::Finding& finding = stored.finding;
    if (!context.options.trust &&
        !triage::untrusted_on_target(settings.system, stored, settings.domain).empty())
      return true;
    const triage::CaseStatus status =
        replayer.replay(triage::on_target(settings.system, settings.domain, finding.evidence.flags, finding))
            .status;
    // Without blocks the bucket decides, and a compiler's cures would take minutes to find.
    if (status == triage::CaseStatus::fails && !replayer.domain().diagnoser->binary().empty())
      triage::update_clues(replayer.domain(), finding, settings.domain.watches_blocks);
    finding.releases.clear();
    return status == triage::CaseStatus::fails || status == triage::CaseStatus::tool_error;
  };
  for (const std::string& folder : context.options.known) {
    triage::Overview overview = survey_and_complain(context, folder);
    std::erase_if(overview.groups, [&](const triage::Group& group) {
      return group.mark.state == corpus::State::fixed ||
             group.smallest().finding.target.name != settings.system.name;
    });
    for (triage::Group& group : overview.groups) {
      context.console.progress("replaying the known group " + group.id);
      for (corpus::StoredFinding& member : std::exchange(group.members, {}))
        if (stays_known(member)) group.members.push_back(std::move(member));
    }
    if (const std::size_t gone =
            std::erase_if(overview.groups, [](const triage::Group& group) { return group.members.empty(); }))
      context.console.line(fmt::format("{}: this release passes {}, which would be new if found again",
                                       folder, report::counted(gone, "known group")));
    known.add(overview);
  }
  return known;
}

}  // namespace emifuzz::fuzzer::cli
