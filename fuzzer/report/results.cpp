#include "fuzzer/report/results.h"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "fuzzer/guidance/yield.h"
#include "fuzzer/report/words.h"
#include "fuzzer/triage/releases.h"

namespace emifuzz::fuzzer::report {

std::vector<const triage::GateResult*> Smoke::results() const {
  std::vector<const triage::GateResult*> all;
  for (const auto* list : {&regressions, &found})
    for (const triage::GateResult& result : *list) all.push_back(&result);
  return all;
}

std::size_t Smoke::count(triage::GateStatus wanted) const {
  return static_cast<std::size_t>(std::ranges::count(results(), wanted, &triage::GateResult::status));
}

std::string Smoke::conclusion() const {
  if (const std::size_t fresh = count(triage::GateStatus::fresh); fresh > 0)
    return "failed: " + counted(fresh, "new bug");
  return problem.empty() ? "passed: no new bug" : "broken: " + problem;
}

std::string title_of(const corpus::Finding& finding) {
  return finding.title.empty() ? finding.evidence.kind + " (" + finding.evidence.relation + "), not reduced"
                               : finding.title;
}

std::string headline(const corpus::Finding& finding) {
  const std::string title = brief(title_of(finding), 110);
  return title.find(finding.blame) == std::string::npos ? title + " [" + brief(finding.blame, 60) + "]"
                                                        : title;
}

std::string label_of(const corpus::Finding& finding) {
  return finding.group.empty() ? finding.id : finding.group;
}

std::string replay_command(const corpus::Path& folder) {
  const std::string path = folder.string();
  return "emifuzz replay " + shell_word(path.starts_with('-') ? "./" + path : path);
}

std::vector<std::pair<std::string, std::uint64_t>> by_frequency(const corpus::Counts& counts) {
  std::vector<std::pair<std::string, std::uint64_t>> sorted(counts.begin(), counts.end());
  std::ranges::sort(sorted, [](auto& left, auto& right) {
    return std::tie(right.second, left.first) < std::tie(left.second, right.first);
  });
  return sorted;
}

std::string most_frequent(const corpus::Counts& counts, std::size_t shown) {
  const auto sorted = by_frequency(counts);
  std::vector<std::string> parts;
  for (const auto& [name, count] : sorted)
    if (parts.size() < shown) parts.push_back(fmt::format("{} ({})", brief(name, 200), number(count)));
  if (sorted.size() > shown) parts.push_back(counted(sorted.size() - shown, "other"));
  return join(parts, ", ");
}

std::string inconclusive_share(const corpus::RelationTally& tally) {
  const auto inconclusive = static_cast<double>(corpus::sum(tally.inconclusive));
  return percent(inconclusive, inconclusive + static_cast<double>(tally.checks()));
}

corpus::Counts groups_by_relation(const triage::Overview& overview) {
  corpus::Counts groups;
  for (const triage::Group& group : overview.groups)
    for (const auto& [relation, count] : group.record.relations) ++groups[relation];
  return groups;
}

corpus::Counts sole_groups_by_relation(const triage::Overview& overview) {
  corpus::Counts groups;
  for (const triage::Group& group : overview.groups)
    if (group.record.relations.size() == 1) ++groups[group.record.relations.begin()->first];
  return groups;
}

mutators::Emphasis emphasis_of(const Status& status) {
  if (std::ranges::count(status.state.search, "yield") == 0) return {};
  std::map<std::string, corpus::GroupRecord> records;
  for (const triage::Group& group : status.overview.groups) records.emplace(group.id, group.record);
  return guidance::emphasis_by_yield(status.state.tally, records);
}

std::vector<KindYield> yield_by_kind(const Status& status) {
  const mutators::Emphasis emphasis = emphasis_of(status);
  std::vector<KindYield> kinds;
  for (const auto& [name, tally] : status.state.tally.kinds) {
    KindYield kind{.name = name, .tally = tally, .effort_percent = emphasis.of(oracles::emphasis_key(name))};
    for (const triage::Group& group : status.overview.groups) {
      const auto hits = group.record.case_kinds.find(name);
      if (hits == group.record.case_kinds.end()) continue;
      ++kind.groups;
      kind.sole_groups += hits->second == group.record.reduced + group.record.alike ? 1 : 0;
    }
    kinds.push_back(std::move(kind));
  }
  return kinds;
}

std::size_t groups_by_variants_alone(const triage::Overview& overview) {
  return static_cast<std::size_t>(std::ranges::count_if(
      overview.groups, &corpus::GroupRecord::is_by_variants_alone, &triage::Group::record));
}

std::string hits_of(const corpus::GroupRecord& record) {
  std::vector<std::string> parts;
  for (const auto& [by, count] : record.found_by)
    parts.push_back(fmt::format("{} by a {}", number(count), by));
  return join(parts, ", ");
}

std::string label_of(const corpus::Sighting& sighting) {
  return sighting.at.empty() ? "" : fmt::format("{} ({:.10})", sighting.version, sighting.at);
}

std::string releases_line(const corpus::Finding& finding) {
  if (finding.releases.empty()) return "";
  std::vector<std::string> failing;
  std::vector<std::string> passing;
  for (const corpus::ReleaseResult& release : triage::versions_of(finding))
    (release.fails ? failing : passing).push_back(release.version);
  return "fails on " + join(failing, ", ") + (passing.empty() ? "" : "; passes on " + join(passing, ", "));
}

std::string_view feature_noun(const corpus::CampaignState& state) {
  return state.coverage == "portable" ? "feature" : "block";
}

}  // namespace emifuzz::fuzzer::report
