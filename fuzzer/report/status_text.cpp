// The text of `status`, `findings`, `smoke` and the end of `run`.

#include <algorithm>
#include <tuple>

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include "fuzzer/report/text.h"
#include "fuzzer/report/words.h"

namespace emifuzz::fuzzer::report {
namespace {

/// A topic with more details than this is set in two columns.
constexpr std::size_t kLongestSingleColumn = 12;
constexpr std::size_t kMaxTitleBytes = 110;
constexpr std::size_t kMostSeedsInSummary = 20;

std::string share(std::uint64_t part, std::uint64_t whole) {
  return percent(static_cast<double>(part), static_cast<double>(whole));
}

std::string findings_line(const triage::Overview& overview) {
  std::string line = fmt::format("{} ({} kept)", counted(overview.groups.size(), "group"),
                                 counted(overview.findings(), "finding"));
  if (const std::size_t alone = groups_by_variants_alone(overview); alone > 0)
    line += fmt::format(", {} hit by variants alone", counted(alone, "group"));
  if (const auto fixed = std::ranges::count(overview.groups, corpus::State::fixed,
                                            [](const triage::Group& group) { return group.mark.state; }))
    line += fmt::format(", {} fixed", fixed);
  if (!overview.known_groups.empty())
    line += fmt::format(", {} passed over", counted(overview.known_groups.size(), "known group"));
  if (!overview.pending.empty()) line += fmt::format(", {} not yet reduced", number(overview.pending.size()));
  if (!overview.flaky.empty()) line += fmt::format(", {} flaky", number(overview.flaky.size()));
  return line;
}

std::string seeds_line(const corpus::CampaignState& state) {
  corpus::SeedFigures total;
  std::size_t refused = 0;
  for (const auto& [name, figures] : state.seeds) {
    total += figures;
    refused += figures.refusal.empty() ? 0 : 1;
  }
  return fmt::format("{} used and {} refused; {} in {} of the CPU time", number(state.seeds.size() - refused),
                     number(refused), counted(total.checks, "check"),
                     percent(total.cpu_seconds, state.cpu_seconds));
}

std::string seeds_table(const corpus::SeedTable& seeds) {
  Rows rows = {{"SEED", "CASES", "CHECKS", "FAILED", "CPU", "NOTE"}};
  for (const auto& [name, figures] : seeds) {
    // The refusal begins with the seed's name, unless its place is in a header.
    const std::string cause =
        figures.refusal.substr(figures.refusal.starts_with(name + ": ") ? name.size() + 2 : 0);
    const std::string note = figures.notes.empty() ? "" : figures.notes.front();
    rows.push_back({name, number(figures.cases), number(figures.checks), number(figures.failures),
                    duration(figures.cpu_seconds),
                    brief(cause.empty() ? note : "refused: " + cause, kMaxTitleBytes)});
  }
  return table("lrrrrl", rows);
}

std::string figures(const Status& status) {
  const corpus::CampaignState& state = status.state;
  const corpus::Tally& tally = state.tally;
  const corpus::RelationTally total = tally.total();
  const double rate = static_cast<double>(total.checks()) / std::max(state.cpu_seconds, 1e-3);
  Rows rows = {
      {"target", fmt::format("{} {} ({})", state.target.name, state.target.version, state.target.location)},
      {"time",
       fmt::format("{}; {} of CPU, {} of it in the target and {} in triage", duration(state.wall_seconds),
                   duration(state.cpu_seconds), percent(tally.target_cpu_seconds, state.cpu_seconds),
                   percent(state.triage_cpu_seconds, state.cpu_seconds))},
      {"checks", fmt::format("{} on {}, {} per CPU-second", number(total.checks()),
                             counted(tally.cases, "case"), number(static_cast<std::uint64_t>(rate)))},
      {"undecided",
       fmt::format("{} inconclusive ({}), {} refused", counted(corpus::sum(total.inconclusive), "check"),
                   inconclusive_share(total), counted(tally.refused, "case"))},
      {"corpus",
       fmt::format("{} with {}, the last new one at {} of CPU", counted(state.corpus_cases, "case"),
                   counted(state.features, feature_noun(state)), duration(state.last_feature_cpu_seconds))},
      {"search", fmt::format("{}; coverage: {}", state.search.empty() ? "blind" : join(state.search, ", "),
                             state.coverage)},
      {"workers", fmt::format("{}, {}, {}", state.jobs,
                              state.peak_worker_bytes == 0
                                  ? "too brief to measure"
                                  : fmt::format("at most {} MB each", state.peak_worker_bytes / 1'000'000),
                              counted(state.restarts, "restart"))},
      {"failures", fmt::format("{} seen: {}", number(state.failures), findings_line(status.overview))}};
  if (const corpus::Walk& walk = state.walk; walk.strength > 0)
    rows.push_back(
        {"settings",
         fmt::format("{} at strength {}: {} of {} tuples covered by {} of {}, {} of which are paired",
                     walk.model, walk.strength, number(walk.tuples_covered), number(walk.tuples),
                     walk.rows_run.size(), counted(walk.rows, "row"), walk.paired_rows)});
  if (!state.seeds.empty()) rows.push_back({"your seeds", seeds_line(state)});
  if (!tally.refusals.empty()) rows.push_back({"refused", most_frequent(tally.refusals, 2)});
  if (!tally.tool_errors.empty()) rows.push_back({"tool errors", most_frequent(tally.tool_errors, 3)});
  return table("ll", rows);
}

std::string relations_table(const Status& status) {
  std::map<std::string, corpus::RelationTally> relations = status.state.tally.relations;
  for (const std::string& name : status.state.relations) relations.try_emplace(name);
  corpus::Counts groups = groups_by_relation(status.overview);
  corpus::Counts sole_groups = sole_groups_by_relation(status.overview);
  const mutators::Emphasis emphasis = emphasis_of(status);
  Rows rows = {
      {"RELATION", "CHECKS", "VIOLATED", "CRASHED", "GROUPS", "ALONE", "EFFORT", "INCONCLUSIVE", "BECAUSE"}};
  for (const auto& [name, tally] : relations) {
    rows.push_back({name, number(tally.checks()), number(tally.violated), number(tally.crashed),
                    number(groups[name]), number(sole_groups[name]), fmt::format("{}%", emphasis.of(name)),
                    inconclusive_share(tally),
                    tally == corpus::RelationTally() ? "(never ran)" : most_frequent(tally.inconclusive, 1)});
  }
  return table("lrrrrrrrl", rows);
}

std::string kinds_table(const Status& status) {
  Rows rows = {{"KIND OF CASE", "CPU", "SHARE", "COMPARED",
                llvm::StringRef(fmt::format("new {}s", feature_noun(status.state))).upper(), "GROUPS",
                "ALONE", "EFFORT"}};
  for (const auto& [name, tally, groups, sole_groups, effort] : yield_by_kind(status))
    rows.push_back({name, duration(tally.cpu_seconds), percent(tally.cpu_seconds, status.state.cpu_seconds),
                    number(tally.compared), number(tally.new_features), number(groups), number(sole_groups),
                    fmt::format("{}%", effort)});
  return table("lrrrrrrr", rows);
}

/// A counter "x" with its parts "x.suffix".
struct Counter {
  std::string name;
  std::uint64_t count = 0;
  corpus::Counts parts;

  [[nodiscard]] std::uint64_t failed() const { return parts.contains("failed") ? parts.at("failed") : 0; }
  [[nodiscard]] double failed_share() const {
    return static_cast<double>(failed()) / static_cast<double>(std::max<std::uint64_t>(count, 1));
  }
};

/// Groups counters by the topic before their slash. Those without one come under the empty topic.
std::map<std::string, std::vector<Counter>> counters_by_topic(const corpus::Counts& counts) {
  std::map<std::string, Counter> counters;
  for (const auto& [key, count] : counts) {
    const std::size_t dot = key.rfind('.');
    if (dot != std::string::npos && counters.contains(key.substr(0, dot))) {
      counters[key.substr(0, dot)].parts[key.substr(dot + 1)] = count;
    } else {
      counters[key].count = count;
    }
  }
  std::map<std::string, std::vector<Counter>> topics;
  for (auto& [key, counter] : counters) {
    const std::size_t slash = key.find('/');
    counter.name = slash == std::string::npos ? key : key.substr(slash + 1);
    topics[slash == std::string::npos ? "" : key.substr(0, slash)].push_back(std::move(counter));
  }
  return topics;
}

std::string plain_counters(const std::vector<Counter>& counters) {
  Rows rows = {{"COUNTER", "COUNT", "OF THESE"}};
  for (const Counter& counter : counters) {
    std::vector<std::string> shares;
    for (const auto& [suffix, part] : counter.parts)
      shares.push_back(fmt::format("{} {}", share(part, counter.count), suffix));
    rows.push_back({counter.name, number(counter.count), join(shares, ", ")});
  }
  return table("lrl", rows);
}

/// The detail that fails most often comes first.
std::string topic_table(std::string topic, std::vector<Counter> details) {
  std::sort(details.begin(), details.end(), [](const Counter& left, const Counter& right) {
    return std::tuple(left.failed_share(), left.count, right.name) >
           std::tuple(right.failed_share(), right.count, left.name);
  });
  topic = llvm::StringRef(topic).upper();
  const std::size_t height =
      details.size() > kLongestSingleColumn ? (details.size() + 1) / 2 : details.size();
  Rows rows(1 + height);
  for (std::size_t i = 0; i < details.size(); ++i) {
    const Counter& detail = details[i];
    const std::string margin = i < height ? "" : "  ";
    if (i % height == 0) rows[0].insert(rows[0].end(), {margin + topic, "COUNT", "FAILED", "SHARE"});
    std::vector<std::string>& row = rows[1 + i % height];
    row.insert(row.end(), {margin + detail.name, number(detail.count), number(detail.failed()),
                           share(detail.failed(), detail.count)});
  }
  return table("lrrrlrrr", rows);
}

std::string known_hits(const triage::Overview& overview) {
  Rows rows = {{"KNOWN GROUP", "SEEN", "TITLE"}};
  for (const auto& [id, record] : overview.known_groups)
    rows.push_back({id, number(record.reduced + record.alike), brief(record.title, kMaxTitleBytes)});
  return overview.known_groups.empty() ? "" : '\n' + table("lrl", rows);
}

std::string ungrouped_table(const std::vector<corpus::StoredFinding>& findings) {
  Rows rows = {{"FINDING", "KIND", "FAILED AGAIN", "BYTES", "SIGNATURE"}};
  for (const auto& [folder, finding] : findings) {
    const auto [reproduced, tries] = finding.confirmation;
    rows.push_back({finding.id, finding.evidence.kind,
                    tries == 0 ? "not tried" : fmt::format("{} of {}", reproduced, tries),
                    number(finding.evidence.repro.size()),
                    brief(finding.evidence.signature, kMaxTitleBytes)});
  }
  return table("lllrl", rows);
}

std::string ungrouped(const triage::Overview& overview, bool in_full) {
  const std::string root = shell_word(overview.root.string());
  std::string text;
  if (!overview.pending.empty()) {
    text += fmt::format("\nNot yet reduced, and so in no group: {}. To reduce them: emifuzz reduce {}\n",
                        counted(overview.pending.size(), "failure"), root);
    if (in_full) text += ungrouped_table(overview.pending);
  }
  if (!overview.flaky.empty()) {
    text += fmt::format("\nFlaky, as they did not fail again every time: {}.",
                        counted(overview.flaky.size(), "failure"));
    text += in_full ? "\n" + ungrouped_table(overview.flaky)
                    : fmt::format(" To list them: emifuzz findings --all {}\n", root);
  }
  return text;
}

/// Writes "passes: 3, known: 1".
std::string standings(const std::vector<triage::GateResult>& results) {
  std::map<triage::GateStatus, std::size_t> counts;
  for (const triage::GateResult& result : results) ++counts[result.status];
  std::vector<std::string> parts;
  for (const auto& [status, count] : counts) parts.push_back(fmt::format("{}: {}", name_of(status), count));
  return parts.empty() ? "none" : join(parts, ", ");
}

}  // namespace

std::string to_text(const Status& status) {
  std::string text = fmt::format("{}: {}, seed {}, last saved {}\n\n{}\n{}", status.overview.root.string(),
                                 status.running ? "running" : "not running", status.state.seed,
                                 status.state.updated_at, figures(status), relations_table(status));
  if (!status.state.tally.kinds.empty()) text += '\n' + kinds_table(status);
  for (const auto& [topic, counters] : counters_by_topic(status.state.tally.counters))
    text += '\n' + (topic.empty() ? plain_counters(counters) : topic_table(topic, counters));
  return status.state.seeds.empty() ? text : text + '\n' + seeds_table(status.state.seeds);
}

std::string to_text(const Summary& summary) {
  const triage::Overview& overview = summary.status.overview;
  std::string text = figures(summary.status);
  if (const corpus::SeedTable& seeds = summary.status.state.seeds; seeds.size() > kMostSeedsInSummary) {
    text += fmt::format("\nFor the figures of each seed: emifuzz status {}\n",
                        shell_word(overview.root.string()));
  } else if (!seeds.empty()) {
    text += '\n' + seeds_table(seeds);
  }
  if (!overview.groups.empty()) text += '\n';
  for (const triage::Group& group : overview.groups) {
    const corpus::Finding& smallest = group.smallest().finding;
    std::string_view state = name_of(group.mark.state);
    for (const triage::GateResult& result : summary.found)
      if (result.stored.finding.group == group.id) state = name_of(result.status);
    text += fmt::format("{}  {}{}\n           {}\n", group.id, headline(smallest),
                        state == "new" ? "" : fmt::format(" [{}]", state),
                        replay_command(group.smallest().folder));
  }
  if (summary.baseline)
    text += fmt::format("\nAgainst the baseline {} ({}): {}\n", summary.baseline->version,
                        summary.baseline->location, standings(summary.found));
  for (const triage::GateResult& result : summary.found)
    if (result.stored.finding.stage == corpus::Stage::pending)
      text += fmt::format("The baseline passes a failure that is not yet reduced: {}\n",
                          replay_command(result.stored.folder));
  text += known_hits(overview);
  text += ungrouped(overview, /*in_full=*/false);
  if (!overview.groups.empty()) {
    text += fmt::format("\nTo read one: emifuzz show {}\n",
                        shell_word(overview.groups.front().smallest().folder.string()));
  }
  return text;
}

std::string to_text(const Smoke& smoke) {
  Rows rows = {{"regressions", standings(smoke.regressions)}, {"found", standings(smoke.found)}};
  if (smoke.baseline)
    rows.push_back({"baseline", fmt::format("{} ({})", smoke.baseline->version, smoke.baseline->location)});
  rows.push_back({"reports", (smoke.status.overview.root / "{junit.xml,results.sarif,summary.md}").string()});
  std::string text =
      figures(smoke.status) + known_hits(smoke.status.overview) + '\n' + table("ll", rows) + '\n';
  for (const auto* result : smoke.results()) {
    if (result->status != triage::GateStatus::fresh) continue;
    const corpus::Finding& finding = result->stored.finding;
    text += fmt::format("{}  {}\n           {}\n", label_of(finding), headline(finding),
                        replay_command(result->stored.folder));
  }
  return text + fmt::format("smoke test with seed {} {}\n", smoke.status.state.seed, smoke.conclusion());
}

std::string to_text(const Listing& listing) {
  const triage::Overview& overview = listing.overview;
  Rows rows = {{"GROUP", "STATE", "KIND", "SEEN", "FIRST AT", "SMALLEST", "BYTES", "TITLE"}};
  std::string alignments = "lllrrlrl";
  constexpr int kAfterSeen = 4;
  const bool tells_hits = std::ranges::any_of(
      overview.groups, [](const triage::Group& group) { return !group.record.found_by.empty(); });
  if (tells_hits) {
    rows[0].insert(rows[0].begin() + kAfterSeen, {"BY SOURCE", "BY VARIANT"});
    alignments.insert(kAfterSeen, "rr");
  }
  const bool tells_builds = overview.builds.size() > 1;
  if (tells_builds) {
    rows[0].insert(rows[0].end() - 1, {"FIRST SEEN", "LAST SEEN"});
    alignments += "ll";
  }
  for (const triage::Group& group : overview.groups) {
    const corpus::Finding& smallest = group.smallest().finding;
    rows.push_back({group.id, std::string(name_of(group.mark.state)), smallest.evidence.kind,
                    number(group.record.reduced + group.record.alike),
                    duration(group.record.first_cpu_seconds), smallest.id,
                    number(smallest.evidence.repro.size()), headline(smallest)});
    if (tells_builds)
      rows.back().insert(rows.back().end() - 1,
                         {label_of(group.record.first_seen), label_of(group.record.last_seen)});
    corpus::Counts hits = group.record.found_by;
    const auto cell = [&](const char* by) { return group.record.found_by.empty() ? "-" : number(hits[by]); };
    if (tells_hits) rows.back().insert(rows.back().begin() + kAfterSeen, {cell("source"), cell("variant")});
  }
  return (overview.groups.empty() ? "" : table(alignments, rows) + '\n') + findings_line(overview) + '\n' +
         ungrouped(overview, listing.all);
}

}  // namespace emifuzz::fuzzer::report
