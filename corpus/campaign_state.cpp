#include "corpus/campaign_state.h"

namespace emifuzz::corpus {
namespace {

void widen(GroupRecord& record, const Sighting& sighting) {
  if (sighting.at.empty()) return;
  if (record.first_seen.at.empty() || sighting.at < record.first_seen.at) record.first_seen = sighting;
  if (sighting.at > record.last_seen.at) record.last_seen = sighting;
}

}  // namespace

void GroupRecord::see(const Finding& finding) {
  widen(*this, {finding.target.version, finding.target.build, finding.found_at});
  // A folder may be carried over within the second in which the failure was found.
  if (!finding.last_seen.at.empty() && finding.last_seen.at >= last_seen.at) last_seen = finding.last_seen;
}

GroupRecord& GroupRecord::operator+=(const GroupRecord& other) {
  if (other.reduced > 0 && (reduced == 0 || other.first_cpu_seconds < first_cpu_seconds))
    first_cpu_seconds = other.first_cpu_seconds;
  reduced += other.reduced;
  alike += other.alike;
  known = known || other.known;
  for (const auto counts :
       {&GroupRecord::relations, &GroupRecord::origins, &GroupRecord::found_by, &GroupRecord::case_kinds})
    for (const auto& [name, count] : other.*counts) (this->*counts)[name] += count;
  widen(*this, other.first_seen);
  widen(*this, other.last_seen);
  if (title.empty()) title = other.title;
  buckets.insert(other.buckets.begin(), other.buckets.end());
  return *this;
}

void GroupRecord::add(const Finding& finding) {
  if (reduced++ == 0 || finding.cpu_seconds < first_cpu_seconds) first_cpu_seconds = finding.cpu_seconds;
  ++relations[finding.first_relation()];
  for (const std::string& origin : finding.origins) ++origins[origin];
  count_hit(finding.found_by, finding.case_kind);
  see(finding);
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
