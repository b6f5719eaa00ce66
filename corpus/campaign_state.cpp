#include "corpus/campaign_state.h"

namespace emifuzz::corpus {

void GroupRecord::add(const Finding& finding) {
  if (reduced++ == 0 || finding.cpu_seconds < first_cpu_seconds) first_cpu_seconds = finding.cpu_seconds;
  ++relations[finding.first_relation()];
  for (const std::string& origin : finding.origins) ++origins[origin];
  count_hit(finding.found_by, finding.case_kind);
}

void GroupRecord::count_hit(const std::string& by, const std::string& case_kind) {
  if (!by.empty()) ++found_by[by];
  if (!case_kind.empty()) ++case_kinds[case_kind];
}

bool GroupRecord::is_by_variants_alone() const {
  const auto hits = found_by.find("variant");
  return hits != found_by.end() && hits->second == reduced + alike;
}

void extend(std::vector<Sample>& timeline, const Sample& sample) {
  // After a kill, the counts may resume from before the last sample.
  std::erase_if(timeline, [&](const Sample& other) {
    return other.cpu_seconds >= sample.cpu_seconds || other.checks > sample.checks;
  });
  timeline.push_back(sample);
  if (timeline.size() <= kMaxSamples) return;
  const auto gap_without = [&](std::size_t i) {
    return timeline[i + 1].cpu_seconds - timeline[i - 1].cpu_seconds;
  };
  std::size_t least_missed = 1;
  for (std::size_t i = 2; i + 1 < timeline.size(); ++i)
    if (gap_without(i) < gap_without(least_missed)) least_missed = i;
  timeline.erase(timeline.begin() + static_cast<std::ptrdiff_t>(least_missed));
}

}  // namespace emifuzz::corpus
