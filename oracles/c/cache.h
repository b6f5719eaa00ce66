#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include <llvm/Support/xxhash.h>

namespace emifuzz::oracles::c {

/// Identifies a text together with the words that say what is done to it.
inline std::uint64_t key_of(std::string_view text, const std::vector<std::string>& words = {}) {
  std::string all = std::to_string(llvm::xxh3_64bits(text));
  for (const std::string& word : words) all.append(1, '\0').append(word);
  return llvm::xxh3_64bits(all);
}

/// Keeps results that cost a compiler's run, and forgets them all once they take too much memory. Threads may
/// share it.
template <typename Value>
class Cache {
 public:
  explicit Cache(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  [[nodiscard]] std::shared_ptr<const Value> find(std::uint64_t key) const {
    const std::scoped_lock lock(mutex_);
    const auto found = values_.find(key);
    return found == values_.end() ? nullptr : found->second;
  }

  void keep(std::uint64_t key, std::shared_ptr<const Value> value, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    if (bytes_ + bytes > most_bytes_) {
      values_.clear();
      bytes_ = 0;
    }
    bytes_ += bytes;
    values_[key] = std::move(value);
  }

  /// Returns the string for `key`, which `make` computes if it is not there yet.
  template <typename Make>
  Value find_or_make(std::uint64_t key, Make make) {
    if (const auto known = find(key)) return *known;
    const auto value = std::make_shared<const Value>(make());
    keep(key, value, value->size());
    return *value;
  }

 private:
  std::size_t most_bytes_;
  std::size_t bytes_ = 0;
  mutable std::mutex mutex_;
  std::map<std::uint64_t, std::shared_ptr<const Value>> values_;
};

}  // namespace emifuzz::oracles::c
