#include "fuzzer/guidance/stored_corpus.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>

namespace emifuzz::fuzzer::guidance {
namespace {

/// The corpus is minimised whenever it has grown by half, and by this many cases.
constexpr std::size_t kGrowthBeforeMinimising = 100;

corpus::Features distinct(corpus::Features features) {
  std::ranges::sort(features);
  features.erase(std::unique(features.begin(), features.end()), features.end());
  return features;
}

/// The scheme names our release, since another one may hash other things.
std::string scheme_for(std::string_view coverage) { return EMIFUZZ_VERSION " " + std::string(coverage); }

}  // namespace

FeatureSet StoredCorpus::covered_in(const corpus::Path& root, std::string_view coverage) {
  const corpus::CaseStore store(root, scheme_for(coverage));
  FeatureSet covered;
  for (const std::string& name : store.names())
    if (const auto features = store.features(name)) covered.insert(features->begin(), features->end());
  return covered;
}

StoredCorpus::StoredCorpus(const corpus::Path& root, std::string_view coverage)
    : scheme_(scheme_for(coverage)), store_(root, scheme_) {
  corpus::make_folder(store_.folder());
  for (const std::string& name : store_.names()) {
    const std::optional<corpus::Features> features = store_.features(name);
    const std::optional<std::string> text = store_.text(name);
    if (!features || !text || corpus::digest(*text) != name) continue;
    covered_.insert(features->begin(), features->end());
    entries_[name] = {text->size(), distinct(*features)};
  }
  minimise();
}

bool StoredCorpus::offer(std::string_view text, const corpus::Features& features) {
  const std::size_t before = covered_.size();
  covered_.insert(features.begin(), features.end());
  if (covered_.size() == before) return false;
  Entry entry{text.size(), distinct(features)};
  const std::string name = store_.add(text, entry.features);
  entries_[name] = std::move(entry);
  if (entries_.size() >= minimised_size_ * 3 / 2 + kGrowthBeforeMinimising) minimise();
  return true;
}

void StoredCorpus::import(const corpus::Path& root, std::set<std::string>& seen) {
  const corpus::CaseStore theirs(root, scheme_);
  for (const std::string& name : theirs.names()) {
    if (entries_.contains(name) || !seen.insert(name).second) continue;
    const std::optional<corpus::Features> features = theirs.features(name);
    if (!features || std::ranges::all_of(*features, [&](auto feature) { return covered_.contains(feature); }))
      continue;
    if (const std::optional<std::string> text = theirs.text(name); text && corpus::digest(*text) == name)
      offer(*text, *features);
  }
}

void StoredCorpus::minimise() {
  std::unordered_map<std::uint32_t, unsigned> holders;
  std::vector<decltype(entries_)::iterator> longest_first;
  for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
    for (const std::uint32_t feature : entry->second.features) ++holders[feature];
    longest_first.push_back(entry);
  }
  std::ranges::sort(longest_first, std::greater(),
                    [](auto entry) { return std::tie(entry->second.bytes, entry->first); });
  for (const auto& entry : longest_first) {
    const corpus::Features& features = entry->second.features;
    if (std::ranges::any_of(features, [&](auto feature) { return holders[feature] == 1; })) continue;
    for (const std::uint32_t feature : features) --holders[feature];
    store_.remove(entry->first);
    entries_.erase(entry);
  }
  minimised_size_ = entries_.size();
}

bool WorkerCorpus::add(std::string_view text, const corpus::Features& features) {
  corpus::Features new_features;
  for (const std::uint32_t feature : features)
    if (!covers(feature)) new_features.push_back(*added_features.insert(feature).first);
  if (new_features.empty()) return false;
  added_names.insert(corpus::digest(text));
  entries.push_back({std::string(text), std::move(new_features)});
  return true;
}

void WorkerCorpus::import(std::size_t max_bytes) {
  for (const std::string& name : stored_corpus.store().names()) {
    const std::optional<corpus::Features> features =
        has_seen(name) ? std::nullopt : stored_corpus.store().features(name);
    if (!features) continue;
    added_names.insert(name);
    if (const auto text = stored_corpus.store().text(name);
        text && !text->empty() && text->size() <= max_bytes)
      add(*text, *features);
  }
}

}  // namespace emifuzz::fuzzer::guidance
