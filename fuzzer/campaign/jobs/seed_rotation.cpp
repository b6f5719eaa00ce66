#include "fuzzer/campaign/jobs/seed_rotation.h"

#include <algorithm>

namespace emifuzz::fuzzer::campaign {
namespace {

bool mostly_fails(const corpus::SeedFigures& figures) { return 2 * figures.failures > figures.cases; }

}  // namespace

SeedRotation::SeedRotation(const std::vector<oracles::Case>& seeds, const corpus::SeedTable& so_far,
                           std::size_t job, std::size_t jobs, bool goes_by_cases)
    : goes_by_cases_(goes_by_cases) {
  for (std::size_t index = 0; index < seeds.size(); ++index) {
    if (seeds.size() >= jobs && index % jobs != job) continue;
    const auto figures = so_far.find(seeds[index].name);
    entries_.push_back({.file = &seeds[index],
                        .figures = figures == so_far.end() ? corpus::SeedFigures() : figures->second});
  }
}

SeedRotation::Entry* SeedRotation::find(const oracles::Case& file) {
  const auto found =
      std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.file->name == file.name; });
  return found == entries_.end() ? nullptr : &*found;
}

SeedRotation::Entry* SeedRotation::next(bool takes_failing) {
  const auto rank = [&](const Entry& entry) {
    const corpus::SeedFigures& figures = entry.figures;
    return std::tuple(!figures.refusal.empty(), mostly_fails(figures),
                      goes_by_cases_ ? static_cast<double>(figures.cases) : figures.cpu_seconds);
  };
  const auto best = std::ranges::min_element(entries_, {}, rank);
  if (best == entries_.end() || !best->figures.refusal.empty()) return nullptr;
  return takes_failing || !mostly_fails(best->figures) ? &*best : nullptr;
}

void SeedRotation::record(Entry& entry, const oracles::Report& report, double cpu_seconds,
                          bool is_first_visit) {
  const auto is_check = [](const oracles::Verdict& verdict) {
    return verdict.outcome == oracles::Outcome::holds || verdict.outcome == oracles::Outcome::violated;
  };
  // A later case may be a mutation of the seed, which says nothing of the seed itself.
  const corpus::SeedFigures visit{
      .cases = 1,
      .checks = static_cast<std::uint64_t>(std::ranges::count_if(report.verdicts, is_check)),
      .failures = report.failures.empty() ? 0U : 1U,
      .cpu_seconds = cpu_seconds,
      .refusal = is_first_visit ? report.refusal.value_or("") : "",
      .notes = is_first_visit ? report.notes : std::vector<std::string>()};
  entry.figures += visit;
  news_[entry.file->name] += visit;
}

}  // namespace emifuzz::fuzzer::campaign
