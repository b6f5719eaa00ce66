#include <algorithm>
#include <random>

#include <fmt/format.h>

#include "corpus/campaign_folder.h"
#include "corpus/errors.h"
#include "fuzzer/campaign/supervisor.h"
#include "fuzzer/cli/commands/commands.h"
#include "fuzzer/report/terminal/screen.h"
#include "fuzzer/report/words.h"

namespace emifuzz::fuzzer::cli {
namespace {

namespace fs = std::filesystem;

void collect_seeds(const Context& context, const corpus::Path& path, const oracles::System& system,
                   std::vector<oracles::Case>& seeds) {
  for (const corpus::Path& entry : corpus::list_folder(path)) {
    // A file without an extension may come from another campaign's corpus, where it is named by its digest.
    const bool is_case = entry.has_extension() ? entry.extension() == system.extension ||
                                                     entry.extension() == system.other_extension
                                               : path.filename() == "corpus";
    try {
      if (fs::is_directory(entry) && !fs::is_symlink(entry)) {
        collect_seeds(context, entry, system, seeds);
      } else if (is_case && fs::is_regular_file(entry)) {
        seeds.push_back(read_case(entry));
      }
    } catch (const corpus::BadInput& error) {
      context.console.complain(fmt::format("seed not used: {}", error.what()));
    }
  }
}

std::vector<oracles::Case> read_seeds(const Context& context, const oracles::System& system) {
  std::vector<oracles::Case> seeds;
  for (const corpus::Path path : context.options.corpus) {
    const std::size_t before = seeds.size();
    if (fs::is_directory(path)) {
      collect_seeds(context, path.has_filename() ? path : path.parent_path(), system, seeds);
    } else {
      seeds.push_back(read_case(path));
    }
    if (seeds.size() == before)
      throw corpus::BadInput(fmt::format("{}: holds no {} file", path.string(), system.extension));
  }
  return seeds;
}

/// A campaign reduces what waits in its folder, and mutates the corpus of that and of the other shards.
void require_trusted_folders(const Context& context, const campaign::Settings& settings) {
  std::vector<corpus::Path> roots = {settings.out};
  if (settings.shard) roots = corpus::list_shards(settings.shard->shared_folder);
  for (const corpus::Path& root : roots) {
    if (!corpus::is_campaign(root)) continue;
    corpus::CampaignState state;
    try {
      state = corpus::load_campaign(root);
    } catch (const corpus::BadInput&) {
      continue;  // The campaign names the damage, and takes no case from there.
    }
    if (state.target.name != settings.system.name) continue;
    context.require_trust(root / "corpus", triage::untrusted_in_corpus(settings.system, root, state));
    if (root != settings.out) continue;
    for (const corpus::StoredFinding& stored : triage::survey(root).pending)
      context.require_trust(stored.folder,
                            triage::untrusted_on_target(settings.system, stored, settings.domain));
  }
}

void announce(report::Console& console, const corpus::Finding& finding, const triage::Filing& filing) {
  using As = triage::Filing::As;
  if (filing.as == As::new_group || filing.as == As::returned) {
    const bool is_old = std::ranges::any_of(finding.releases, &corpus::ReleaseResult::fails);
    console.line(fmt::format("{} group {}  {}",
                             filing.as == As::returned ? "returned"
                             : is_old                  ? "in-baseline"
                                                       : "new",
                             filing.group, report::headline(finding)));
  } else if (filing.as == As::flaky && filing.folder) {
    console.line(fmt::format("flaky {} (failed in {} of {} more tries), kept apart in {}",
                             finding.evidence.kind, finding.confirmation.reproduced,
                             finding.confirmation.tries, filing.folder->string()));
  }
  for (const std::string& id : filing.joined)
    console.line(fmt::format("group {} joins {}, which has the same cause", id, filing.group));
}

campaign::Observer observer_of(report::Console& console, report::Screen& screen,
                               const campaign::Settings& settings) {
  const auto greet = [&](const corpus::CampaignState& state, bool resumed) {
    screen.start(state);
    const bool has_end = settings.wall_seconds || settings.cpu_seconds || settings.runs;
    console.line(fmt::format("{} {} {} in {}: {}, seed {}{}", resumed ? "resuming" : "fuzzing",
                             state.target.name, state.target.version, settings.out.string(),
                             report::counted(state.jobs, "job"), state.seed,
                             has_end ? "" : "; Ctrl-C stops"));
  };
  const auto show = [&](const campaign::Progress& progress) {
    if (!console.panel(screen.render(progress), report::Screen::kColumns))
      console.progress(report::progress_line(progress));
  };
  return {.on_start = greet,
          .on_progress = show,
          .on_filed = [&](const auto& finding, const auto& filing) { announce(console, finding, filing); },
          .on_notice = [&](const std::string& line) { console.complain(line); }};
}

}  // namespace

campaign::Settings settings_of(const Context& context) {
  const Options& options = context.options;
  const oracles::System& system = context.system_named(options.target);
  if (system.relations.empty() && !options.spec)
    throw corpus::BadInput(
        fmt::format("{} has no relations but yours; name their TOML file with --spec", system.name));
  campaign::Settings settings{
      .system = system,
      .domain = context.domain_options(system),
      .search = guidance::Search::named(options.search.value_or(std::string(system.default_search))),
      .out = options.out,
      .jobs = context.jobs(),
      .seed = options.seed.value_or(std::random_device()()),
      .runs = options.runs,
      .seeds = read_seeds(context, system),
      .only_seeds = options.only_seeds};
  if (system.may_stand_alone != nullptr) settings.code = settings.seeds;
  if (settings.has_much_code()) {
    // A file without an extension is a case of another campaign's corpus.
    std::erase_if(settings.seeds, [&](const oracles::Case& seed) {
      return fs::path(seed.name).has_extension() && !system.may_stand_alone(settings.domain, seed.text);
    });
  }
  if (options.only_seeds && options.corpus.empty())
    throw corpus::BadInput("--only-seeds needs seeds; name them with --corpus");
  for (const oracles::Argument& argument : settings.domain.arguments)
    if (argument.option->needs_seeds && options.corpus.empty())
      throw corpus::BadInput(fmt::format("{} goes with your own program; name its main file with --corpus",
                                         argument.option->name));
  // A case may have to copy or index a whole table, and a user's own query may be slow.
  if (settings.domain.spec) settings.system.max_case_bytes += settings.domain.spec->text.size();
  if (settings.domain.has(oracles::Option::Role::data) || options.spec)
    settings.system.stuck_cpu_seconds *= 30;
  if (options.time) settings.wall_seconds = parse_duration(*options.time);
  if (options.cpu_time) settings.cpu_seconds = parse_duration(*options.cpu_time);
  if (options.baseline) {
    if (options.baseline->empty())
      throw corpus::BadInput("--baseline is empty; name a library or a compiler");
    const oracles::Option* release = system.option_for(oracles::Option::Role::release);
    if (release == nullptr)
      throw corpus::BadInput(fmt::format("--baseline does not apply to {}", system.name));
    settings.baseline = settings.domain;
    // The server under test must not be its own baseline.
    settings.baseline->drop(oracles::Option::Role::server);
    settings.baseline->release = normalised(*release, *options.baseline);
  }
  settings.known = known_bugs(context, settings);
  return settings;
}

std::optional<oracles::TargetInfo> baseline_of(const campaign::Settings& settings) {
  // The target is opened first, or a loaded baseline could pass for the system's library of the same name.
  settings.system.open(settings.domain);
  return settings.baseline ? std::optional(settings.system.open(*settings.baseline).target) : std::nullopt;
}

std::vector<triage::GateResult> judge_campaign(const Context& context, const campaign::Settings& settings,
                                               const triage::Overview& overview) {
  using triage::GateStatus;
  triage::Gate gate(settings.system, settings.domain, settings.baseline, settings.known);
  std::vector<triage::GateResult> results;
  for (const triage::Group& group : overview.groups) {
    context.console.progress(fmt::format("replaying {} of {}", results.size() + 1, overview.groups.size()));
    results.push_back(gate.judge(group));
  }
  // What the reducer did not get to must not pass unseen. But only a group can be told to be known.
  bool is_settled = !context.options.known.empty() ||
                    std::ranges::count(results, GateStatus::fresh, &triage::GateResult::status) > 0;
  for (const corpus::StoredFinding& stored : overview.pending) {
    if (is_settled) break;
    triage::GateResult result = gate.judge(stored);
    is_settled = result.status == GateStatus::fresh;
    if (is_settled) results.push_back(std::move(result));
  }
  for (const corpus::StoredFinding& stored : overview.flaky)
    results.push_back({stored, GateStatus::undecided, "it is flaky"});
  return results;
}

std::optional<RunProblem> run_campaign(const Context& context, const campaign::Settings& settings) {
  require_trusted_folders(context, settings);
  report::Screen screen(report::Console::style());
  const corpus::Tally tally = campaign::run(settings, observer_of(context.console, screen, settings));
  const corpus::RelationTally total = tally.total();
  const auto because = [](const corpus::Counts& causes) {
    return causes.empty() ? "" : ": " + report::most_frequent(causes, 3);
  };
  if (!tally.tool_errors.empty())
    return RunProblem{ExitStatus::broken, "this run met " +
                                              report::counted(corpus::sum(tally.tool_errors), "tool error") +
                                              because(tally.tool_errors)};
  // A file that is refused as a whole may well have given parts.
  if (2 * tally.refused > tally.cases && (settings.code.empty() || total.checks() == 0))
    return RunProblem{ExitStatus::unusable,
                      fmt::format("this run refused {} of {}{}", report::number(tally.refused),
                                  report::counted(tally.cases, "case"), because(tally.refusals))};
  if (total.checks() + total.crashed > 0) return std::nullopt;
  return RunProblem{ExitStatus::unusable, "this run decided no check" + because(total.inconclusive)};
}

}  // namespace emifuzz::fuzzer::cli
