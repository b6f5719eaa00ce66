#include "fuzzer/triage/reduce.h"

#include <algorithm>

#include <fmt/format.h>

#include "corpus/campaign_folder.h"
#include "corpus/errors.h"
#include "fuzzer/campaign/interrupt.h"
#include "fuzzer/campaign/usage.h"
#include "fuzzer/cli/commands/commands.h"
#include "fuzzer/report/words.h"
#include "fuzzer/triage/grouping.h"
#include "fuzzer/triage/queue.h"
#include "fuzzer/triage/records.h"

namespace emifuzz::fuzzer::cli {
namespace {

using Entries = std::vector<report::Reductions::Entry>;

constexpr const char* kDefaultFolder = "emifuzz-reduced";
/// The best so far is saved this often, against a kill that leaves no time for it.
constexpr double kSavePeriodSeconds = 5;

/// Reduces findings in this process, with all jobs, until each is done or the user has had enough.
class Reducer {
 public:
  explicit Reducer(const Context& context) : context_(context) {
    if (context.options.time) deadline_ = campaign::wall_seconds() + parse_duration(*context.options.time);
    if (context.options.cpu_time) cpu_seconds_ = parse_duration(*context.options.cpu_time);
  }

  [[nodiscard]] bool should_stop() const {
    return campaign::interrupted() || (deadline_ && campaign::wall_seconds() > *deadline_) ||
           (cpu_seconds_ && campaign::cpu_seconds_with_descendants() > *cpu_seconds_);
  }

  void require_trust(const corpus::StoredFinding& stored) const {
    const oracles::System& system = context_.system_named(stored.finding.target.name);
    context_.require_trust(stored.folder, triage::untrusted_in_replay(system, stored, given_for(system)));
  }

  /// `save` is given the best so far now and then. A finding that is one of a `backlog` must not hold up the
  /// others.
  corpus::Finding reduce(corpus::Finding finding, const std::function<void(const corpus::Finding&)>& save,
                         const triage::Archive* backlog = nullptr) {
    campaign::catch_interrupts();
    const double cpu_before = campaign::cpu_seconds_with_descendants();
    const oracles::System& system = context_.system_named(finding.target.name);
    const auto open_with = [&, recorded = finding.target](const std::vector<std::string>& flags) {
      return system.open(triage::replay_options(system, recorded, flags, given_for(system)));
    };
    const oracles::DomainOptions wanted =
        triage::replay_options(system, finding.target, finding.evidence.flags, given_for(system));
    if (!open_ || open_->system != &system || !open_->options.names_same_target(wanted))
      open_ = {&system, wanted, system.open(wanted)};
    const oracles::Domain& domain = open_->domain;
    finding.target = triage::target_of(domain);
    finding.confirmation = {};
    // What needed no --trust may run again, on the target that the user has named.
    finding.is_own = finding.is_own || !context_.options.trust;

    campaign::Timer save_timer(kSavePeriodSeconds);
    const auto on_progress = [&](const corpus::Finding& so_far) {
      const std::string& repro = so_far.evidence.repro;
      context_.console.progress(fmt::format("reducing {}: {}, {}", so_far.id,
                                            report::counted(repro.size(), "byte"),
                                            report::counted(report::lines_of(repro).size(), "line")));
      if (save_timer.is_due()) save(so_far);
    };
    const auto may_begin_group = [&](const corpus::Finding& reduced) {
      const std::vector<corpus::StoredFinding> alone = {{.finding = reduced}};
      return backlog == nullptr || triage::best_match(backlog->groups(), alone).group == nullptr;
    };
    finding = triage::reduce(domain, std::move(finding),
                             {.jobs = context_.jobs(),
                              .should_stop = [&] { return should_stop(); },
                              .on_progress = on_progress,
                              .wants_suspects = may_begin_group,
                              .watches_blocks = !context_.options.no_breakpoints,
                              .open_with = open_with});
    // A finding that the target cannot check has not been shown to pass.
    if (finding.confirmation.reproduced == 0 && backlog == nullptr)
      if (const triage::CaseResult result = triage::check_case(domain, {finding.id, finding.evidence.repro},
                                                               {.effort = oracles::Effort::as_written});
          result.status == triage::CaseStatus::cannot_tell)
        throw corpus::BadInput(result.reason);
    finding.reduction.cpu_seconds += campaign::cpu_seconds_with_descendants() - cpu_before;
    if (finding.stage == corpus::Stage::pending)
      context_.console.complain(
          "stopped early; the smallest so far is saved, and `reduce` on it goes on from there");
    return finding;
  }

 private:
  [[nodiscard]] oracles::DomainOptions given_for(const oracles::System& system) const {
    oracles::DomainOptions given = context_.domain_options(system);
    // A failure has one set of flags, whichever of those on the command line it was found with.
    given.flag_sets.clear();
    return given;
  }

  struct OpenTarget {
    const oracles::System* system;
    oracles::DomainOptions options;
    oracles::Domain domain;
  };

  const Context& context_;
  /// One target serves a whole backlog.
  std::optional<OpenTarget> open_;
  std::optional<double> deadline_;
  std::optional<double> cpu_seconds_;
};

/// Gives a reduced finding the id of the group in `root` that has its cause.
void place_in(const corpus::Path& root, corpus::Finding& finding) {
  if (finding.stage != corpus::Stage::reduced || !corpus::is_collection(root)) return;
  const triage::Overview overview = triage::survey(root);
  const std::vector<corpus::StoredFinding> alone = {{.finding = finding}};
  const triage::Group* group = triage::best_match(overview.groups, alone).group;
  finding.group =
      group != nullptr ? group->id : triage::unused_id(finding, triage::ids_in_use(overview.groups));
  std::erase(finding.former_groups, finding.group);
}

/// Reduces into a folder that is no campaign's. Only a finished finding goes into findings/.
Entries reduce_into(Reducer& reducer, const corpus::Finding& finding, const corpus::Path& root) {
  if (corpus::is_campaign(root))
    throw corpus::BadInput(fmt::format("{}: holds a campaign; choose another --to", root.string()));
  corpus::Finding result =
      reducer.reduce(finding, [&](const auto& so_far) { corpus::add_finding(root, so_far); });
  place_in(root, result);
  corpus::Path folder = corpus::add_finding(root, result);
  if (result.stage != corpus::Stage::pending)
    corpus::remove_folder(stage_folder(root, corpus::Stage::pending) / result.id);
  return {{std::move(result), std::move(folder)}};
}

Entries reduce_file(const Context& context, Reducer& reducer, const std::string& path) {
  const oracles::System& system = context.system_of_file(path);
  const oracles::DomainOptions options = context.domain_options(system);
  const double cpu_before = campaign::cpu_seconds_so_far();
  context.console.progress("checking " + path);
  oracles::Domain domain = system.open(options);
  const triage::CaseResult result = triage::check_case(domain, read_case(path),
                                                       {.effort = oracles::Effort::exhaustive,
                                                        .seed = context.options.seed.value_or(0),
                                                        .variants = context.options.variants,
                                                        .jobs = context.jobs()});
  if (result.status == triage::CaseStatus::tool_error) throw std::runtime_error(result.reason);
  if (result.status == triage::CaseStatus::cannot_tell) throw corpus::BadInput(result.reason);
  if (result.status == triage::CaseStatus::passes) {
    context.console.complain(fmt::format("{}: does not fail on {} {}, so there is nothing to reduce", path,
                                         system.name, result.target.version));
    return {};
  }
  const auto smallest = std::ranges::min_element(result.report.failures, {},
                                                 [](const auto& failure) { return failure.repro.size(); });
  corpus::Finding finding = triage::new_finding(*smallest, triage::target_of(domain), system.extension);
  domain = {};
  finding.cpu_seconds = campaign::cpu_seconds_so_far() - cpu_before;
  return reduce_into(reducer, finding, context.options.to.empty() ? kDefaultFolder : context.options.to);
}

/// Reduces the pending findings of a campaign, or only one, and files them as the campaign would.
Entries reduce_backlog(const Context& context, Reducer& reducer, const corpus::Path& root,
                       const std::optional<corpus::Finding>& only) {
  if (!context.given(oracles::Option::Role::release).empty())
    throw corpus::BadInput(
        fmt::format("{}: keeps to its own target; reduce one finding into a copy with --to", root.string()));
  corpus::CampaignFolder folder(root, corpus::load_campaign(root).target);
  triage::KnownBugs known;
  known.add(folder.ledger());
  const triage::Overview overview = survey_and_complain(context, root);
  if (!only)
    for (const corpus::StoredFinding& stored : overview.pending) reducer.require_trust(stored);
  triage::TriageQueue queue(overview, folder.ledger(), known);

  Entries entries;
  const auto save = [&](const corpus::Finding& so_far) { return corpus::add_finding(root, so_far); };
  while (!reducer.should_stop() && (!only || entries.empty())) {
    const std::optional<corpus::Finding> next = only ? only : queue.lend(/*promising_only=*/false);
    if (!next) break;
    corpus::Finding result = reducer.reduce(*next, save, only ? nullptr : &queue.archive());
    const triage::Filing filing =
        result.stage == corpus::Stage::pending ? triage::Filing{.folder = save(result)} : queue.file(result);
    result.group = filing.group;
    for (auto& [finding, path] : entries)
      if (std::ranges::count(filing.joined, finding.group) != 0) finding.group = filing.group;
    entries.push_back({result, filing.folder});
    folder.save_ledger();
  }
  // A later one may have taken the place of an earlier one.
  for (auto& [finding, path] : entries)
    if (path && !std::filesystem::exists(*path)) path.reset();
  return entries;
}

Entries reduce_finding(const Context& context, Reducer& reducer, const corpus::StoredFinding& stored) {
  reducer.require_trust(stored);
  if (!context.options.to.empty()) return reduce_into(reducer, stored.finding, context.options.to);
  const std::optional<corpus::Path> root = corpus::root_of(stored.folder);
  if (root && stored.finding.stage == corpus::Stage::pending) {
    return corpus::is_campaign(*root) ? reduce_backlog(context, reducer, *root, stored.finding)
                                      : reduce_into(reducer, stored.finding, *root);
  }
  // The finding is reduced in place, and keeps its group. It keeps its stage until the attempt has come to an
  // end.
  const auto save = [&](corpus::Finding so_far) {
    if (so_far.stage == corpus::Stage::pending) so_far.stage = stored.finding.stage;
    if (so_far.stage == stored.finding.stage) so_far.group = stored.finding.group;
    corpus::save_finding(stored.folder, so_far);
  };
  corpus::Finding result = reducer.reduce(stored.finding, save);
  if (result.stage == corpus::Stage::flaky) {
    context.console.complain(fmt::format("{}: failed {} of {} times on {} {}, and is left as it was",
                                         result.id, result.confirmation.reproduced, result.confirmation.tries,
                                         result.target.name, result.target.version));
    return {};
  }
  if (root && stored.finding.stage == corpus::Stage::flaky && result.stage == corpus::Stage::reduced) {
    place_in(*root, result);
    const corpus::Path folder = corpus::add_finding(*root, result);
    corpus::remove_folder(stored.folder);
    return {{result, folder}};
  }
  save(result);
  if (result.stage == stored.finding.stage) result.group = stored.finding.group;
  return {{result, stored.folder}};
}

}  // namespace

ExitStatus reduce(const Context& context) {
  const std::string& name = context.options.inputs.front();
  Reducer reducer(context);
  const bool is_backlog = corpus::is_campaign(name);
  const report::Reductions reductions{is_backlog ? reduce_backlog(context, reducer, name, std::nullopt)
                                      : is_plain_file(name)
                                          ? reduce_file(context, reducer, name)
                                          : reduce_finding(context, reducer, context.find_finding(name))};
  if (!reductions.entries.empty() || is_backlog || context.options.json) context.print(reductions);
  const bool fails = std::ranges::any_of(
      reductions.entries, [](const auto& entry) { return entry.finding.confirmation.reproduced > 0; });
  return fails ? ExitStatus::found : ExitStatus::nothing_found;
}

}  // namespace emifuzz::fuzzer::cli
