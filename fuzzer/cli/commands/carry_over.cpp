#include <algorithm>

#include <fmt/format.h>

#include "corpus/campaign_folder.h"
#include "corpus/case_store.h"
#include "corpus/errors.h"
#include "corpus/seal.h"
#include "fuzzer/cli/commands/commands.h"
#include "fuzzer/report/words.h"
#include "fuzzer/triage/records.h"
#include "fuzzer/triage/reexamine.h"

namespace emifuzz::fuzzer::cli {

void carry_over(const Context& context, const campaign::Settings& settings) {
  const corpus::Path& root = settings.out;
  if (!corpus::is_campaign(root)) return;
  const corpus::CampaignState before = corpus::load_campaign(root);
  const corpus::Target target = triage::target_of(settings.system.open(settings.domain));
  if (before.target.name != target.name)
    throw corpus::BadInput(fmt::format("{}: holds a campaign on {}, which cannot be carried over to {}",
                                       root.string(), before.target.name, target.name));
  corpus::CampaignFolder folder(root, before.target);
  triage::Overview overview = survey_and_complain(context, root);
  context.require_trust(root / "corpus", triage::untrusted_in_corpus(settings.system, root, before));
  const auto require_trust = [&](const std::vector<corpus::StoredFinding>& findings) {
    for (const corpus::StoredFinding& stored : findings)
      context.require_trust(stored.folder,
                            triage::untrusted_on_target(settings.system, stored, settings.domain));
  };
  for (const triage::Group& group : overview.groups) require_trust(group.members);
  require_trust(overview.pending);

  const auto on_new_build = [&](const corpus::StoredFinding& stored) {
    return triage::on_target(settings.system, settings.domain, stored.finding.evidence.flags, stored.finding);
  };
  const triage::Reexamination outcome = triage::reexamine(
      overview.groups, {.replayable_of = on_new_build,
                        .watches_blocks = settings.domain.watches_blocks,
                        .is_new_build = true,
                        .on_progress = [&](const std::string& line) { context.console.progress(line); }});
  // A failure that this build passes can be reduced only on the old one. In pending/ it would pass for flaky.
  const corpus::Path shelf = corpus::stage_folder(root / "fixed-unreduced", corpus::Stage::pending);
  std::size_t shelved = 0;
  triage::Replayer replayer;
  for (const corpus::StoredFinding& stored : overview.pending) {
    if (replayer.replay(on_new_build(stored)).status != triage::CaseStatus::passes) continue;
    corpus::add_finding(shelf.parent_path(), stored.finding);
    corpus::remove_folder(stored.folder);
    ++shelved;
  }

  // The target changes last, so that a carry-over that is cut short can be run again.
  corpus::Ledger& ledger = folder.ledger();
  if (!before.target.is_same_release(target)) {
    corpus::CaseStore(root, "").forget_features();
    ledger.seeds.clear();
    ledger.signatures.clear();
    if (ledger.builds.empty())
      ledger.builds.push_back({before.target.version, before.target.build, before.started_at});
    ledger.builds.push_back({target.version, target.build, corpus::utc_now()});
    folder.save_ledger();
  }
  folder.state().target = target;
  folder.state().seal = corpus::seal_of(corpus::sealed_text(root, target));
  folder.save_state();

  for (const std::string& line : outcome.undecided) context.console.complain(line);
  for (const triage::Group& group : overview.groups)
    for (const auto& [word, ids] : {std::pair("fixed", &outcome.fixed), {"returned", &outcome.returned}})
      if (std::ranges::count(*ids, group.id) != 0)
        context.console.line(
            fmt::format("{} group {}  {}", word, group.id, report::headline(group.smallest().finding)));
  context.console.line(fmt::format(
      "carried {} over from {} to {}: {} fixed, {} still failing{}", root.string(), before.target.version,
      target.version, report::counted(outcome.fixed.size(), "group"), outcome.failing,
      shelved == 0
          ? ""
          : fmt::format("; {} that it passes moved to {}", report::counted(shelved, "unreduced failure"),
                        shelf.parent_path().string())));
}

}  // namespace emifuzz::fuzzer::cli
