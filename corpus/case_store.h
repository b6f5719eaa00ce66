#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "corpus/files.h"

namespace emifuzz::corpus {

using Features = std::vector<std::uint32_t>;

/// The cases that a campaign mutates, as a libFuzzer corpus: ROOT/corpus/DIGEST. What each made the target
/// do is cached in ROOT/features/DIGEST, so that a worker can start without running any of them.
class CaseStore {
 public:
  /// A cached entry counts only if it was written with the same `scheme`, which names what features mean.
  CaseStore(const Path& root, std::string_view scheme);

  [[nodiscard]] const Path& folder() const { return cases_; }
  [[nodiscard]] std::vector<std::string> names() const;
  /// Returns nothing if the case is missing.
  [[nodiscard]] std::optional<std::string> text(const std::string& name) const;
  /// Returns nothing if the features are missing, damaged or of another scheme.
  [[nodiscard]] std::optional<Features> features(const std::string& name) const;

  /// Stores a case and returns its name.
  std::string add(std::string_view text, const Features& features);
  void remove(const std::string& name);
  /// Stores a case whose features are not known, so that the next run checks it.
  void add_unchecked(std::string_view text);
  /// Keeps the cases. Another build of the target has other features.
  void forget_features();

 private:
  Path cases_;
  Path features_;
  std::string header_;
};

}  // namespace emifuzz::corpus
