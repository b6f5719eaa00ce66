#pragma once

#include <memory>
#include <string>

#include "targets/coverage/watch.h"

namespace emifuzz::targets::sql {

/// Adds block coverage to an engine that runs in this process, from a loaded library that has a `path`.
template <typename Base>
class Watched final : public Base {
 public:
  Watched(const auto& library, auto on_progress)
      : Base(library, std::move(on_progress)), path_(library.path) {}

  coverage::Blocks take_blocks(unsigned times) override {
    if (!watch_) watch_ = coverage::Watch::start(path_);
    return watch_->take(times);
  }

 private:
  std::string path_;
  std::unique_ptr<coverage::Watch> watch_;
};

}  // namespace emifuzz::targets::sql
