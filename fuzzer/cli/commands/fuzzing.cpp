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

/// A bug that this release has fixed is not known, or it would hide a new one of the same shape.
triage::KnownBugs known_bugs(const Context& context, const campaign::Settings& settings) {
  triage::KnownBugs known;
  triage::Gate gate(settings.system, settings.domain, std::nullopt, known);
  const auto may_run = [&](const corpus::StoredFinding& stored) {
    return stored.finding.target.name == settings.system.name &&
           (context.options.trust ||
            triage::untrusted_on_target(settings.system, stored, settings.domain).empty());
  };
  for (const std::string& folder : context.options.known) {
    triage::Overview overview = survey_and_complain(context, folder);
    const std::size_t fixed = std::erase_if(overview.groups, [&](const triage::Group& group) {
      context.console.progress("replaying the known group " + group.id);
      return group.mark.state != corpus::State::fixed && std::ranges::all_of(group.members, may_run) &&
             gate.has_fixed(group);
    });
    if (fixed > 0)
      context.console.line(fmt::format("{}: this release passes {}, which would be new if found again",
                                       folder, report::counted(fixed, "known group")));
    known.add(overview);
  }
  return known;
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
    console.line(fmt::format("{} {}  {}", filing.as == As::returned ? "returned group" : "new group",
                             finding.group, report::headline(finding)));
  } else if (filing.as == As::flaky && filing.folder) {
    console.line(fmt::format("flaky {} (failed in {} of {} more tries), kept apart in {}",
                             finding.evidence.kind, finding.confirmation.reproduced,
                             finding.confirmation.tries, filing.folder->string()));
  }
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
  settings.known = known_bugs(context, settings);
  return settings;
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
