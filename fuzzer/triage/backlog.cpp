#include "fuzzer/triage/backlog.h"

#include <algorithm>
#include <limits>
#include <set>

#include <llvm/ADT/StringExtras.h>

namespace emifuzz::fuzzer::triage {
namespace {

/// Up to this staleness a signature may still hide a second bug.
constexpr unsigned kPromisingStaleness = 2;
constexpr std::size_t kPlacesOfPromisingSignature = 4;
constexpr std::size_t kPlacesOfStaleSignature = 2;
constexpr std::size_t kMaxSignatures = 5000;
/// Words are hashed to this many, so that signatures with addresses in them cannot fill the memory.
constexpr std::size_t kWordBuckets = 1 << 14;

std::vector<std::size_t> words_of(std::string_view signature) {
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::SplitString(signature, parts, " \t\n,;:|/+()[]{}");
  std::set<std::size_t> words;
  for (const std::string_view word : parts) words.insert(std::hash<std::string_view>()(word) % kWordBuckets);
  return {words.begin(), words.end()};
}

/// Returns the first element with the highest score, or `end()` if no element has one.
template <typename Range, typename Score>
auto best_of(Range& range, Score score) {
  auto best = range.end();
  std::optional<double> highest;
  for (auto element = range.begin(); element != range.end(); ++element) {
    if (const std::optional<double> value = score(*element); value > highest) {
      highest = value;
      best = element;
    }
  }
  return best;
}

}  // namespace

Backlog::Backlog(std::map<std::string, corpus::SignatureRecord>& history)
    : history_(history), word_reductions_(kWordBuckets) {
  for (const auto& [signature, record] : history_)
    count_reductions(signature, record.group, 1 + record.repeats);
}

std::optional<Backlog::Entry> Backlog::offer(Entry entry) {
  Waiting newcomer = prepare(std::move(entry));
  const std::size_t places =
      newcomer.staleness <= kPromisingStaleness ? kPlacesOfPromisingSignature : kPlacesOfStaleSignature;
  const std::size_t tried = waiting_.size() - std::ranges::count(waiting_, 0U, &Waiting::staleness);
  const std::size_t alike =
      std::ranges::count(waiting_, newcomer.entry.signature,
                         [](const Waiting& other) -> auto& { return other.entry.signature; });
  if (alike >= places || (newcomer.staleness > 0 && tried >= kTriedCapacity))
    return std::move(newcomer.entry);

  std::optional<Entry> displaced;
  if (waiting_.size() >= kCapacity) {
    const bool from_tried = tried > kTriedCapacity;
    const auto worst = best_of(waiting_, [&](const Waiting& other) {
      return (other.staleness > 0) == from_tried ? std::optional(-promise(other)) : std::nullopt;
    });
    if (newcomer.staleness == 0 && promise(newcomer) <= promise(*worst)) return std::move(newcomer.entry);
    displaced = remove(worst);
  }
  waiting_.push_back(std::move(newcomer));
  return displaced;
}

void Backlog::restore(Entry entry) { waiting_.push_back(prepare(std::move(entry))); }

std::optional<Backlog::Entry> Backlog::take(bool promising_only) {
  const auto best = best_of(waiting_, [&](const Waiting& waiting) {
    return is_eligible(waiting, promising_only) ? std::optional(promise(waiting)) : std::nullopt;
  });
  if (best == waiting_.end()) return std::nullopt;
  if (++turns_ % kSamplingPeriod == 0) {
    const auto oldest = std::ranges::find_if(waiting_, [](const Waiting& waiting) {
      return waiting.staleness > 0 && is_eligible(waiting, /*promising_only=*/false);
    });
    if (oldest != waiting_.end()) return remove(oldest);
  }
  return remove(best);
}

bool Backlog::has_work(bool promising_only) const {
  return std::ranges::any_of(waiting_,
                             [&](const Waiting& waiting) { return is_eligible(waiting, promising_only); });
}

void Backlog::learn(const std::string& signature, const std::string& group, bool group_is_new) {
  if (history_.size() >= kMaxSignatures && !history_.contains(signature)) {
    history_.erase(best_of(history_, [](const auto& known) { return -1.0 * known.second.repeats; }));
  }
  corpus::SignatureRecord& record = history_[signature];
  record = {.repeats = group_is_new ? 0 : record.repeats + 1, .group = group};
  count_reductions(signature, group, 1);
  for (Waiting& waiting : waiting_) {
    if (waiting.entry.signature == signature) waiting.staleness = 1 + record.repeats;
    waiting.resemblance = resemblance_of(waiting.words);
  }
}

void Backlog::count_reductions(const std::string& signature, const std::string& group, unsigned times) {
  const std::vector<std::size_t> words = words_of(signature);
  for (const std::size_t word : words) word_reductions_[word] += times;
  // A flaky finding has no group.
  if (group.empty()) return;
  CommonWords& common = groups_.try_emplace(group, CommonWords{words}).first->second;
  std::erase_if(common.words, [&](std::size_t word) { return !std::ranges::binary_search(words, word); });
  common.reductions += times;
}

unsigned Backlog::resemblance_of(const std::vector<std::size_t>& words) const {
  unsigned reductions = 0;
  for (const auto& [group, common] : groups_)
    if (!common.words.empty() && std::ranges::includes(words, common.words)) reductions += common.reductions;
  return reductions;
}

Backlog::Waiting Backlog::prepare(Entry entry) const {
  const auto record = history_.find(entry.signature);
  const std::vector<std::size_t> words = words_of(entry.signature);
  return {.entry = std::move(entry),
          .words = words,
          .staleness = record == history_.end() ? 0 : 1 + record->second.repeats,
          .resemblance = resemblance_of(words)};
}

bool Backlog::is_eligible(const Waiting& waiting, bool promising_only) {
  return waiting.entry.attempts < kMaxAttempts &&
         (!promising_only || waiting.staleness <= kPromisingStaleness);
}

double Backlog::promise(const Waiting& waiting) const {
  if (waiting.entry.attempts >= kMaxAttempts) return std::numeric_limits<double>::lowest();
  double novelty = 0;
  for (const std::size_t word : waiting.words) novelty += 1.0 / (1 + word_reductions_[word]);
  // This part stays below 1, so that it only orders entries of equal staleness.
  novelty /= static_cast<double>(waiting.words.size() + 1) * (1 + waiting.entry.attempts) *
             (1 + waiting.resemblance);
  // Of two that are otherwise alike, the shorter is reduced sooner.
  const double length = static_cast<double>(waiting.entry.bytes) * 1e-12;
  return novelty - waiting.staleness - length;
}

Backlog::Entry Backlog::remove(Position position) {
  Entry entry = std::move(position->entry);
  waiting_.erase(position);
  return entry;
}

}  // namespace emifuzz::fuzzer::triage
