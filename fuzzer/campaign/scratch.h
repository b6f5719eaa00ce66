#pragma once

#include "corpus/files.h"

namespace emifuzz::fuzzer::campaign {

/// A private folder below the system's temporary one, deleted with this object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const corpus::Path& path() const { return path_; }

  /// Deletes what a killed process left at `path`, if that is such a folder and nobody uses it. The path
  /// comes from a file, which may have been copied or edited.
  static void remove_abandoned(const corpus::Path& path);

 private:
  corpus::Path path_;
  corpus::Descriptor lock_;
};

}  // namespace emifuzz::fuzzer::campaign
