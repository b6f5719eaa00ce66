#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "corpus/campaign_folder.h"
#include "corpus/errors.h"
#include "fuzzer/campaign/merge.h"
#include "fuzzer/cli/commands/commands.h"
#include "fuzzer/guidance/stored_corpus.h"
#include "fuzzer/report/html/page.h"
#include "fuzzer/report/words.h"
#include "fuzzer/triage/records.h"

namespace emifuzz::fuzzer::cli {

ExitStatus run(const Context& context) {
  campaign::Settings settings = settings_of(context);
  if (corpus::is_merged(settings.out)) {
    const std::string merged = report::shell_word(settings.out.string());
    throw corpus::BadInput(
        settings.out.string() +
        ": holds merged campaigns; to go on from them, choose another --out and add --known " + merged +
        " --corpus " + merged + "/corpus");
  }
  if (const std::optional<std::uint64_t> shard = context.options.shard) {
    settings.shard = {settings.out, *shard};
    settings.out = corpus::shards_folder(settings.out) / std::to_string(*shard);
  }
  report::Summary summary{.baseline = settings.baseline ? baseline_of(settings) : std::nullopt};
  if (context.options.carry_over) carry_over(context, settings);
  std::optional<RunProblem> problem = run_campaign(context, settings);
  summary.status = {corpus::load_campaign(settings.out), triage::survey(settings.out)};
  bool has_news = summary.status.overview.has_news();
  if (settings.baseline) {
    triage::Overview unmarked = summary.status.overview;
    std::erase_if(unmarked.groups,
                  [](const triage::Group& group) { return group.mark.state != corpus::State::fresh; });
    for (const triage::Group& group : unmarked.groups)
      for (const corpus::StoredFinding& stored : group.members)
        context.require_trust(stored.folder,
                              triage::untrusted_on_target(settings.system, stored, settings.domain));
    summary.found = judge_campaign(context, settings, unmarked);
    has_news = std::ranges::count(summary.found, triage::GateStatus::fresh, &triage::GateResult::status) > 0;
    for (const triage::GateResult& result : summary.found)
      if (!problem && result.status == triage::GateStatus::tool_error)
        problem = {ExitStatus::broken, result.reason};
  }
  context.print(summary);
  if (problem) context.console.complain(problem->message);
  if (has_news) return ExitStatus::found;
  return problem ? problem->status : ExitStatus::nothing_found;
}

ExitStatus status(const Context& context) {
  const corpus::Path root = context.options.out;
  context.print(report::Status{corpus::load_campaign(root), survey_and_complain(context, root),
                               corpus::is_running(root)});
  return ExitStatus::nothing_found;
}

ExitStatus coverage(const Context& context) {
  const Options& options = context.options;
  const corpus::CampaignState state = corpus::load_campaign(options.out);
  if (state.coverage != "breakpoints")
    throw corpus::BadInput(fmt::format("{}: its coverage is {}, and only breakpoints tell the functions",
                                       options.out, state.coverage));
  const corpus::Target& target = state.target;
  const oracles::System& system = context.system_named(target.name);
  context.require_trust(options.out, triage::untrusted_in_target(system, options.out, state));
  const oracles::Domain domain =
      system.open(triage::replay_options(system, target, {}, {.watches_blocks = true}));
  if (domain.target.build != target.build)
    throw corpus::BadInput(fmt::format("{}: {} is another build now", options.out, target.location));
  const guidance::FeatureSet covered = guidance::StoredCorpus::covered_in(options.out, state.coverage);
  report::Coverage found{
      oracles::coverage_by_function(domain.checker->watched_file(),
                                    [&](std::uint32_t block) { return covered.contains(block); }),
      options.all};
  if (found.functions.empty()) throw corpus::BadInput(target.location + " has no symbols");
  std::erase_if(found.functions, [&](const oracles::FunctionCoverage& reach) {
    const auto is_in_name = [&](const std::string& part) {
      return strcasestr(reach.function.c_str(), part.c_str()) != nullptr;
    };
    return !options.matches.empty() && std::ranges::none_of(options.matches, is_in_name);
  });
  context.print(found);
  return ExitStatus::nothing_found;
}

ExitStatus merge(const Context& context) {
  std::vector<corpus::Path> sources;
  for (const std::string& input : context.options.inputs) {
    const std::vector<corpus::Path> shards = corpus::list_shards(input);
    if (shards.empty() && std::filesystem::exists(corpus::shards_folder(input)))
      throw corpus::BadInput(input + ": none of its shards has begun");
    sources.insert(sources.end(), shards.begin(), shards.end());
    if (shards.empty() || corpus::is_campaign(input)) sources.emplace_back(input);
  }
  const corpus::Path out = context.options.out;
  bool is_whole = true;
  campaign::merge(sources, out, context.options.across_builds, [&](const std::string& error) {
    context.console.complain(error);
    is_whole = false;
  });
  context.console.line("merged " + report::counted(sources.size(), "campaign") + " into " + out.string());
  const report::Summary summary{{corpus::load_campaign(out), triage::survey(out)}};
  if (summary.status.overview.builds.size() > 1)
    context.console.line(
        fmt::format("To compare its findings on {}, and to mark those that it has fixed: emifuzz regroup {}",
                    summary.status.state.target.version, report::shell_word(out.string())));
  context.print(summary);
  return is_whole ? ExitStatus::nothing_found : ExitStatus::unusable;
}

ExitStatus write_report(const Context& context) {
  const corpus::Path root = context.options.out;
  const corpus::Path path =
      context.options.to.empty() ? root / "report.html" : corpus::Path(context.options.to);
  if (std::filesystem::exists(path) && !std::filesystem::is_regular_file(path))
    throw corpus::BadInput(path.string() + ": is not a plain file; give --to the name of the page");
  report::Page page{.overview = survey_and_complain(context, root), .systems = context.systems};
  if (corpus::is_campaign(root)) {
    page.state = corpus::load_campaign(root);
    if (corpus::is_merged(root)) {
      for (auto& [key, part] : corpus::load_parts(root))
        page.timelines.push_back(std::move(part.ledger.timeline));
    } else {
      page.timelines = {page.overview.timeline};
    }
  }
  corpus::make_folder(path.parent_path());
  corpus::write_file(path, report::to_html(page));
  context.print(report::Files{{{.label = "html", .path = path}}});
  return ExitStatus::nothing_found;
}

}  // namespace emifuzz::fuzzer::cli
