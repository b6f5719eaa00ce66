#include "fuzzer/guidance/worker_corpus.h"

namespace emifuzz::fuzzer::guidance {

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
  for (const std::string& name : pool.store().names()) {
    const std::optional<corpus::Features> features =
        has_seen(name) ? std::nullopt : pool.store().features(name);
    if (!features) continue;
    added_names.insert(name);
    if (const auto text = pool.store().text(name); text && !text->empty() && text->size() <= max_bytes)
      add(*text, *features);
  }
}

}  // namespace emifuzz::fuzzer::guidance
