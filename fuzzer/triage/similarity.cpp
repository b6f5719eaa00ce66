#include "fuzzer/triage/similarity.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <map>

#include "fuzzer/triage/releases.h"

namespace emifuzz::fuzzer::triage {
namespace {

using corpus::Clues;
using corpus::Finding;
using Blocks = std::vector<corpus::WeightedBlock>;
using Findings = std::vector<const Finding*>;
using Names = std::vector<std::string>;

// These numbers told the causes apart best, on real bugs and on seeded faults.

/// One bug may show in several ways, and may need several switches, so these only lower the linkage.
constexpr double kOtherSymptom = 0.9;
constexpr double kOtherSortOfSymptom = 0.7;
constexpr double kShareOfCures = 0.15;
constexpr double kShareOfShape = 0.1;
/// A block belongs to the core of a group if this share of its members run it.
constexpr double kShareOfMembers = 0.85;
/// Below this cosine, one set never runs the core of the other.
constexpr double kLeastCosine = 0.05;
/// This goes for findings without blocks that have the same cures, and of which one has all traits of the
/// other.
constexpr double kNestedShapes = 0.7;
constexpr std::size_t kTellingFrames = 2;
constexpr double kLeastWeightOfCore = 0.1;

/// Returns the mean of two averages: that over all pairs, and that over the best partners of the smaller
/// set's findings. The first alone would split a bug with many forms, and the second would chain unlike bugs
/// together.
double average(const Findings& left, const Findings& right, const auto& measure) {
  if (left.size() > right.size()) return average(right, left, measure);
  double sum = 0;
  for (const Finding* ours : left) {
    double best = 0;
    for (const Finding* theirs : right) {
      const double value = measure(*ours, *theirs);
      sum += value / static_cast<double>(right.size());
      best = std::max(best, value);
    }
    sum += best;
  }
  return sum / 2 / static_cast<double>(left.size());
}

Names shared_names(const Names& left, const Names& right) {
  Names shared;
  std::ranges::copy_if(left, std::back_inserter(shared),
                       [&](const std::string& name) { return std::ranges::count(right, name) != 0; });
  return shared;
}

double jaccard(const Names& left, const Names& right, double of_empty_sets) {
  const auto shared = static_cast<double>(shared_names(left, right).size());
  const double all = static_cast<double>(left.size() + right.size()) - shared;
  return all == 0 ? of_empty_sets : shared / all;
}

double length_of(const Blocks& blocks) {
  double squares = 0;
  for (const corpus::WeightedBlock& block : blocks) squares += block.weight * block.weight;
  return std::max(1.0, std::sqrt(squares));
}

double cosine(const Finding& left, const Finding& right) {
  const Blocks& theirs = right.clues.blocks;
  double product = 0;
  auto other = theirs.begin();
  for (const corpus::WeightedBlock& block : left.clues.blocks) {
    while (other != theirs.end() && other->address < block.address) ++other;
    if (other != theirs.end() && other->address == block.address) product += block.weight * other->weight;
  }
  return product / (length_of(left.clues.blocks) * length_of(theirs));
}

double agreement(const Finding& left, const Finding& right) {
  const std::string& ours = left.clues.symptom;
  const std::string& theirs = right.clues.symptom;
  // A symptom that only repeats the kind says nothing.
  const bool is_same = ours == theirs || ours == left.evidence.kind || theirs == right.evidence.kind;
  const double of_symptom = left.evidence.kind != right.evidence.kind ? kOtherSortOfSymptom
                            : is_same                                 ? 1
                            : ours == "type" || theirs == "type"      ? kOtherSortOfSymptom
                                                                      : kOtherSymptom;
  return of_symptom * std::lerp(1 - kShareOfCures, 1.0, jaccard(left.clues.cures, right.clues.cures, 1));
}

/// Says for each block which share of some findings run it, and what it weighs on average.
struct Profile {
  struct Entry {
    double share = 0;
    double weight = 0;
  };
  std::map<std::uint32_t, Entry> blocks;

  explicit Profile(const Findings& findings) {
    const auto count = static_cast<double>(findings.size());
    for (const Finding* finding : findings) {
      const double length = length_of(finding->clues.blocks);
      for (const auto& [address, weight] : finding->clues.blocks) {
        Entry& entry = blocks[address];
        entry = {entry.share + (1 / count), entry.weight + (weight / length / count)};
      }
    }
  }

  /// Returns how much of this core the others run. What only carries a bug's values around drops out of a
  /// core as its group grows, so a new form of the bug has the core although its cosines are low.
  [[nodiscard]] double core_in(const Profile& other) const {
    double all = 0;
    double found = 0;
    for (const auto& [address, entry] : blocks) {
      if (entry.share < kShareOfMembers) continue;
      all += entry.weight;
      if (const auto theirs = other.blocks.find(address); theirs != other.blocks.end())
        found += entry.weight * theirs->second.share;
    }
    return all == 0 ? 0 : found / all;
  }
};

double by_blocks(const Findings& left, const Findings& right) {
  const double cosines = average(left, right, cosine);
  if (cosines < kLeastCosine) return 0;
  const Profile ours(left);
  const Profile theirs(right);
  const double core = std::pow(std::max(ours.core_in(theirs), theirs.core_in(ours)), 3);
  const double shapes = average(left, right, [](const Finding& one, const Finding& other) {
    return jaccard(one.shape, other.shape, 0);
  });
  return (((cosines + core) / 2) + (kShareOfShape * shapes)) * average(left, right, agreement);
}

double without_blocks(const Finding& left, const Finding& right) {
  if (left.own_bucket() == right.own_bucket() || left.group == right.group) return 1;
  const Clues& ours = left.clues;
  const Clues& theirs = right.clues;
  if (left.target.name != right.target.name || left.evidence.kind != right.evidence.kind ||
      ours.symptom != theirs.symptom)
    return 0;
  if (ours.stack.size() >= kTellingFrames && theirs.stack.size() >= kTellingFrames)
    return std::equal(ours.stack.begin(), ours.stack.begin() + kTellingFrames, theirs.stack.begin()) ? 1 : 0;
  // Within one build, the line of an assertion tells it from others in its function.
  if (ours.stack.size() == 1 && ours.stack == theirs.stack && !left.target.is_same_release(right.target))
    return 1;
  // One check of an engine may catch several bugs, which need different optimisations.
  if (left.evidence.kind == "internal-error" && ours.symptom != left.evidence.kind && !ours.symptom.empty())
    return jaccard(ours.cures, theirs.cures, 1) > 0 ? 1 : 0;
  const std::size_t fewer_traits = std::min(left.shape.size(), right.shape.size());
  const bool are_nested = fewer_traits >= 2 && shared_names(left.shape, right.shape).size() == fewer_traits;
  return are_nested && !ours.cures.empty() && ours.cures == theirs.cures ? kNestedShapes : 0;
}

Findings findings_of(Members members) {
  Findings findings;
  for (const auto& [folder, finding] : members) findings.push_back(&finding);
  return findings;
}

Findings with_blocks_of(const std::string& binary, Findings findings) {
  std::erase_if(findings, [&](const Finding* finding) {
    return finding->clues.binary != binary || finding->clues.blocks.empty();
  });
  return findings;
}

bool differs_from_any(const Finding& finding, const Findings& others) {
  return std::ranges::any_of(others,
                             [&](const Finding* other) { return differ_by_release(finding, *other); });
}

/// Blocks are weighed against variants of the failing case, so one reproducer may get other weights twice.
bool repeats_any(const Finding& finding, const Findings& others) {
  return std::ranges::any_of(others, [&](const Finding* other) {
    return finding.own_bucket() == other->own_bucket() && finding.evidence.repro == other->evidence.repro &&
           finding.evidence.flags == other->evidence.flags;
  });
}

double of_whole_sets(const Findings& left, const Findings& right) {
  if (left.empty() || right.empty() ||
      std::ranges::any_of(left, [&](const Finding* finding) { return differs_from_any(*finding, right); }))
    return 0;
  if (std::ranges::any_of(left, [&](const Finding* finding) { return repeats_any(*finding, right); }))
    return 1;
  for (const Finding* finding : left)
    if (const Findings theirs = with_blocks_of(finding->clues.binary, right);
        !finding->clues.blocks.empty() && !theirs.empty())
      return by_blocks(with_blocks_of(finding->clues.binary, left), theirs);
  const double value = average(left, right, without_blocks);
  // A finding whose bucket is in a large group has little more than a half.
  return value > 0.5 ? std::max(value, kSameCause) : value;
}

}  // namespace

double linkage(Members left_members, Members right_members) {
  const Findings left = findings_of(left_members);
  const Findings right = findings_of(right_members);
  double best = of_whole_sets(left, right);
  // A group that a person has put together need have no core, so each of those findings speaks for it too.
  for (const auto& [side, other] : {std::pair(&left, &right), {&right, &left}})
    for (const Finding* finding : *side)
      if (finding->is_pinned && side->size() > 1) best = std::max(best, of_whole_sets({finding}, *other));
  return best;
}

std::optional<Clues> core_of(Members members) {
  Clues core = members.front().finding.clues;
  const Findings findings = with_blocks_of(core.binary, findings_of(members));
  for (const Finding* finding : findings) core.cures = shared_names(core.cures, finding->clues.cures);
  core.blocks.clear();
  double squares = 0;
  for (const auto& [address, entry] : Profile(findings).blocks) {
    if (entry.share < kShareOfMembers) continue;
    core.blocks.push_back({address, static_cast<std::uint8_t>(std::lround(UINT8_MAX * entry.weight))});
    squares += entry.weight * entry.weight;
  }
  return std::sqrt(squares) > kLeastWeightOfCore ? std::optional(core) : std::nullopt;
}

}  // namespace emifuzz::fuzzer::triage
