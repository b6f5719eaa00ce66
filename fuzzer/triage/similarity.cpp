#include "fuzzer/triage/similarity.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "fuzzer/triage/releases.h"

namespace emifuzz::fuzzer::triage {
namespace {

using corpus::Clues;
using corpus::Finding;
using Blocks = std::vector<corpus::WeightedBlock>;

/// One bug may show in several ways, and may need several switches, so these only lower the similarity.
constexpr double kOtherSymptom = 0.7;
constexpr double kOtherError = 0.5;
constexpr double kShareOfCures = 0.15;
/// An error's message tells much, so its findings need to share fewer blocks.
constexpr double kSameError = 1.5;
/// This goes for findings without blocks, which have the same cures, and of which one has all traits of the
/// other.
constexpr double kNestedShapes = 0.6;
constexpr std::size_t kTellingFrames = 2;
/// The members of a group must share this much of their weight to have a core.
constexpr double kLeastShareOfCore = 0.1;

double length_of(const Blocks& blocks) {
  double squares = 0;
  for (const corpus::WeightedBlock& block : blocks) squares += block.weight * block.weight;
  return std::sqrt(squares);
}

void for_each_shared(const Blocks& left, const Blocks& right, const auto& visit) {
  auto other = right.begin();
  for (const corpus::WeightedBlock& block : left) {
    while (other != right.end() && other->address < block.address) ++other;
    if (other != right.end() && other->address == block.address) visit(block, *other);
  }
}

double cosine(const Blocks& left, const Blocks& right) {
  double product = 0;
  for_each_shared(left, right,
                  [&](const auto& ours, const auto& theirs) { product += ours.weight * theirs.weight; });
  return product == 0 ? 0 : product / (length_of(left) * length_of(right));
}

std::vector<std::string> shared_cures(const Clues& left, const Clues& right) {
  std::vector<std::string> shared;
  std::ranges::set_intersection(left.cures, right.cures, std::back_inserter(shared));
  return shared;
}

double by_blocks(const Finding& left, const Finding& right) {
  const Clues& ours = left.clues;
  const Clues& theirs = right.clues;
  const auto shared = static_cast<double>(shared_cures(ours, theirs).size());
  const double all = static_cast<double>(ours.cures.size() + theirs.cures.size()) - shared;
  double factor = 1 - (kShareOfCures * (all == 0 ? 0 : 1 - (shared / all)));
  const auto quotes_error = [](const Finding& finding) { return finding.evidence.kind == "internal-error"; };
  // A symptom that only repeats the kind says nothing.
  const bool has_symptoms = ours.symptom != left.evidence.kind && theirs.symptom != right.evidence.kind;
  if (quotes_error(left) && quotes_error(right)) {
    factor *= ours.symptom != theirs.symptom ? kOtherError : ours.cures == theirs.cures ? kSameError : 1;
  } else if (left.evidence.kind != right.evidence.kind || (has_symptoms && ours.symptom != theirs.symptom)) {
    factor *= kOtherSymptom;
  }
  return std::min(1.0, factor * cosine(ours.blocks, theirs.blocks));
}

bool have_same_stack(const Clues& left, const Clues& right) {
  return left.stack.size() >= kTellingFrames && right.stack.size() >= kTellingFrames &&
         std::equal(left.stack.begin(), left.stack.begin() + kTellingFrames, right.stack.begin());
}

bool have_nested_shapes(const Finding& left, const Finding& right) {
  const auto [small, large] = std::minmax(
      left.shape, right.shape, [](const auto& one, const auto& other) { return one.size() < other.size(); });
  return small.size() >= 2 && std::ranges::all_of(small, [&](const std::string& trait) {
           return std::ranges::count(large, trait) != 0;
         });
}

}  // namespace

double similarity(const Finding& left, const Finding& right) {
  const Clues& ours = left.clues;
  const Clues& theirs = right.clues;
  if (ours.binary == theirs.binary && !ours.blocks.empty() && !theirs.blocks.empty())
    return by_blocks(left, right);
  if (left.own_bucket() == right.own_bucket() || left.group == right.group) return 1;
  if (left.target.name != right.target.name || left.evidence.kind != right.evidence.kind) return 0;
  if (have_same_stack(ours, theirs)) return 1;
  return !ours.cures.empty() && ours.cures == theirs.cures && ours.symptom == theirs.symptom &&
                 have_nested_shapes(left, right)
             ? kNestedShapes
             : 0;
}

double linkage(Members left, Members right) {
  if (left.size() > right.size()) std::swap(left, right);
  double of_all = 0;
  double of_best = 0;
  for (const corpus::StoredFinding& ours : left) {
    double best = 0;
    for (const corpus::StoredFinding& theirs : right) {
      if (differ_by_release(ours.finding, theirs.finding)) return 0;
      const double value = similarity(ours.finding, theirs.finding);
      of_all += value / static_cast<double>(right.size());
      best = std::max(best, value);
    }
    of_best += best;
  }
  return left.empty() ? 0 : (of_all + of_best) / 2 / static_cast<double>(left.size());
}

std::optional<Clues> core_of(Members members) {
  Clues core = members.front().finding.clues;
  double least_length = length_of(core.blocks);
  for (const corpus::StoredFinding& member : members) {
    const Clues& clues = member.finding.clues;
    if (clues.binary != core.binary) return std::nullopt;
    Blocks shared;
    for_each_shared(core.blocks, clues.blocks, [&](const auto& ours, const auto& theirs) {
      shared.push_back({ours.address, std::min(ours.weight, theirs.weight)});
    });
    core.blocks = std::move(shared);
    core.cures = shared_cures(core, clues);
    least_length = std::min(least_length, length_of(clues.blocks));
  }
  return length_of(core.blocks) > kLeastShareOfCore * least_length ? std::optional(core) : std::nullopt;
}

}  // namespace emifuzz::fuzzer::triage
