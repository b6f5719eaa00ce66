#include <algorithm>
#include <fstream>

#include <fmt/format.h>

#include "corpus/built_in.h"
#include "corpus/campaign_folder.h"
#include "corpus/errors.h"
#include "fuzzer/campaign/interrupt.h"
#include "fuzzer/campaign/scratch.h"
#include "fuzzer/cli/commands/commands.h"
#include "fuzzer/report/ci.h"
#include "fuzzer/report/words.h"

namespace emifuzz::fuzzer::cli {
namespace {

namespace fs = std::filesystem;
using triage::GateResult;
using triage::GateStatus;

constexpr double kDefaultSeconds = 60;
/// Tells the folder of a smoke test from that of a campaign, which must never be moved aside.
constexpr const char* kMarkerFile = ".smoke";

/// Each run starts from nothing, as its target is seldom the last one's.
void make_room(const Context& context, const corpus::Path& out) {
  if (!fs::exists(out / kMarkerFile) && !corpus::list_folder(out).empty())
    throw corpus::BadInput(
        fmt::format("{}: is not empty and holds no smoke test; choose another --out", out.string()));
  if (corpus::is_running(out))
    throw corpus::BadInput(fmt::format("{}: a smoke test is already running in this folder", out.string()));
  if (!corpus::list_folder(out).empty()) {
    const corpus::Path whole = fs::canonical(out);
    corpus::Path aside;
    for (int number = 1; aside.empty() || fs::exists(aside); ++number)
      aside = fmt::format("{}.{}", whole.string(), number);
    fs::create_directory(aside);
    for (const corpus::Path& entry : corpus::list_folder(whole)) fs::rename(entry, aside / entry.filename());
    context.console.line(fmt::format("the last smoke test is now in {}", aside.string()));
  }
  if (fs::exists(out) && !fs::is_directory(out))
    throw corpus::BadInput(fmt::format("{}: is not a folder; choose another --out", out.string()));
  corpus::make_folder(out);
  corpus::write_file(out / kMarkerFile, "");
}

std::vector<triage::Group> read_regressions(const Context& context, const corpus::Path& scratch) {
  std::vector<std::string> roots = context.options.regressions;
  if (roots.empty()) {
    corpus::make_folder(corpus::stage_folder(scratch, corpus::Stage::reduced));
    for (const auto& [path, text] : corpus::built_in_regressions()) {
      corpus::make_folder((scratch / path).parent_path());
      std::ofstream(scratch / path, std::ios::binary) << text;
    }
    roots.push_back(scratch);
  }
  std::vector<triage::Group> groups;
  for (const std::string& root : roots) {
    triage::Overview overview = triage::survey(root);
    if (!overview.errors.empty()) throw corpus::BadInput(overview.errors.front());
    for (triage::Group& group : overview.groups)
      if (group.smallest().finding.target.name == context.options.target &&
          group.mark.state != corpus::State::invalid)
        groups.push_back(std::move(group));
  }
  return groups;
}

/// Copies them into the folder, so that it holds all that the reports point to and a replay needs no options.
void keep_failing_regressions(report::Smoke& summary, bool is_on_trust) {
  for (GateResult& result : summary.regressions) {
    corpus::StoredFinding& stored = result.stored;
    if (result.status == GateStatus::passes) {
      stored.folder.clear();
      continue;
    }
    stored.finding.target = summary.status.state.target;
    // What needed no --trust may run again, on the target that the user has named.
    stored.finding.is_own = stored.finding.is_own || !is_on_trust;
    stored.folder = corpus::add_finding(summary.status.overview.root / "regressions", stored.finding);
  }
}

}  // namespace

ExitStatus smoke(const Context& context) {
  const Options& options = context.options;
  campaign::Settings settings = settings_of(context);
  if (!settings.wall_seconds && !settings.cpu_seconds && !settings.runs)
    settings.wall_seconds = kDefaultSeconds;

  report::Smoke summary{.baseline = baseline_of(settings)};
  {
    const campaign::Scratch scratch;
    const std::vector<triage::Group> regressions = read_regressions(context, scratch.path());
    // Those that are built in are as much ours as the program is.
    if (!options.regressions.empty())
      for (const triage::Group& group : regressions)
        for (const corpus::StoredFinding& stored : group.members)
          context.require_trust(stored.folder,
                                triage::untrusted_on_target(settings.system, stored, settings.domain));
    make_room(context, settings.out);
    context.console.line("replaying " + report::counted(regressions.size(), "regression"));
    triage::Gate gate(settings.system, settings.domain, settings.baseline, settings.known);
    for (const triage::Group& group : regressions) {
      context.console.progress(
          fmt::format("replaying {} of {}", summary.regressions.size() + 1, regressions.size()));
      summary.regressions.push_back(gate.judge(group));
    }
  }

  std::optional<RunProblem> problem = run_campaign(context, settings);
  summary.status = {corpus::load_campaign(settings.out), triage::survey(settings.out)};
  summary.found = judge_campaign(context, settings, summary.status.overview);
  keep_failing_regressions(summary, options.trust);
  for (const GateResult* result : summary.results())
    if (!problem && result->status == GateStatus::tool_error) problem = {ExitStatus::broken, result->reason};
  if (!problem && campaign::interrupted()) problem = {ExitStatus::broken, "it was interrupted"};
  if (problem) summary.problem = problem->message;

  for (const GateResult* result : summary.results()) {
    if (result->status >= GateStatus::passes) continue;
    const corpus::Path path = report::alert_path(summary, result->stored.finding);
    corpus::make_folder(path.parent_path());
    corpus::write_file(path, result->stored.finding.evidence.repro);
  }
  corpus::write_file(settings.out / "junit.xml", report::to_junit(summary));
  corpus::write_file(settings.out / "results.sarif", report::to_sarif(summary));
  corpus::write_file(settings.out / "summary.md", report::to_markdown(summary));
  context.print(summary);
  if (summary.count(GateStatus::fresh) > 0) return ExitStatus::found;
  return problem ? problem->status : ExitStatus::nothing_found;
}

}  // namespace emifuzz::fuzzer::cli
