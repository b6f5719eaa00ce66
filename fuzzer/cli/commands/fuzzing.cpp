
#include <random>

#include <fmt/core.h>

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
  for (const std::string& folder : options.known) settings.known.add(survey_and_complain(context, folder));
  return settings;
}

std::optional<RunProblem> run_campaign(const Context& context, const campaign::Settings& settings) {
  report::Screen screen(report::Console::style());
  const corpus::Tally tally = campaign::run(settings, observer_of(context.console, screen, settings));
  const corpus::RelationTally total = tally.total();
  if (total.checks() + total.crashed > 0) return std::nullopt;
  const bool is_broken = !tally.tool_errors.empty();
  const auto causes = report::by_frequency(is_broken ? tally.tool_errors : total.inconclusive);
  return RunProblem{is_broken ? ExitStatus::broken : ExitStatus::unusable,
                    "this run decided no check" + (causes.empty() ? "" : ": " + causes.front().first)};
}

}  // namespace emifuzz::fuzzer::cli
