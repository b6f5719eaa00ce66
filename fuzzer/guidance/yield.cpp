#include "fuzzer/guidance/yield.h"

#include <algorithm>
#include <cmath>

#include "oracles/case_kind.h"

namespace emifuzz::fuzzer::guidance {
namespace {

constexpr double kLeastFactor = 0.4;
constexpr double kGreatestFactor = 2.5;
/// Up to this many hits, a group may still turn out to hold a second bug.
constexpr double kUsefulHits = 3;
/// Each record starts with this much novelty and repetition. Larger priors make the effort shift more slowly.
constexpr double kPriorNovelty = 1.5;
constexpr double kPriorRepeats = 10;

struct Record {
  double effort = 0;
  double novelty = 0;
  double repeats = 0;
};

/// Holds the relations, the families or the kinds of case by name. Each is compared only with its like.
using Records = std::map<std::string, Record>;

/// Shares a group out by `counts`, which are parts of `whole`.
void credit(Records& records, const corpus::Counts& counts, std::uint64_t whole,
            const corpus::GroupRecord& group) {
  const auto hits = static_cast<double>(group.reduced + group.alike);
  for (const auto& [name, count] : counts) {
    const auto record = records.find(name);
    if (record == records.end() || whole == 0) continue;
    const double share = static_cast<double>(count) / static_cast<double>(whole);
    record->second.novelty += group.known ? 0 : share / std::sqrt(hits);
    record->second.repeats += share * std::max(0.0, hits - (group.known ? 0 : kUsefulHits));
  }
}

void rate(const Records& records, mutators::Emphasis& emphasis) {
  Record total;
  for (const auto& [name, record] : records)
    total = {total.effort + record.effort, total.novelty + record.novelty, total.repeats + record.repeats};
  for (const auto& [name, record] : records) {
    const double share = record.effort / std::max(total.effort, 1.0);
    const double gain = (record.novelty + kPriorNovelty) / (share * total.novelty + kPriorNovelty);
    const double waste = (record.repeats + kPriorRepeats) / (share * total.repeats + kPriorRepeats);
    const double factor = std::clamp(gain / std::sqrt(std::max(waste, 1.0)), kLeastFactor, kGreatestFactor);
    if (const auto percent = static_cast<int>(std::lround(factor * 100));
        percent != mutators::Emphasis::kUsual)
      emphasis.set(name, percent);
  }
}

}  // namespace

mutators::Emphasis emphasis_by_yield(const corpus::Tally& tally,
                                     const std::map<std::string, corpus::GroupRecord>& groups) {
  Records relations;
  Records families;
  for (const auto& [name, relation] : tally.relations)
    relations[name].effort = static_cast<double>(relation.checks());
  for (const auto& [key, count] : tally.counters)
    if (key.find('/') != std::string::npos && key.find('.') == std::string::npos)
      families[key].effort = static_cast<double>(count);
  Records kinds;
  for (const auto& [name, kind] : tally.kinds) kinds[oracles::emphasis_key(name)].effort = kind.cpu_seconds;
  for (const auto& [id, group] : groups) {
    credit(relations, group.relations, group.reduced, group);
    credit(families, group.origins, group.reduced, group);
    corpus::Counts hits;
    for (const auto& [name, count] : group.case_kinds) hits[oracles::emphasis_key(name)] = count;
    credit(kinds, hits, corpus::sum(hits), group);
  }
  mutators::Emphasis emphasis;
  rate(relations, emphasis);
  rate(families, emphasis);
  rate(kinds, emphasis);
  return emphasis;
}

}  // namespace emifuzz::fuzzer::guidance
