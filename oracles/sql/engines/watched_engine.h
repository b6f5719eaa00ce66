#pragma once

#include <functional>
#include <memory>
#include <string>

#include "targets/coverage/watch.h"
#include "targets/sql/isolated_engine.h"

namespace emifuzz::oracles::sql {

/// Adds block coverage to the engine of a loaded library. The plain libFuzzer target must do without, as it
/// needs LLVM.
template <typename Engine, typename Library>
class WatchedEngine final : public Engine {
 public:
  WatchedEngine(const Library& library, std::function<void()> on_progress)
      : Engine(library, std::move(on_progress)), path_(library.path), base_(library.base) {}

  /// This is `Release::open_engine`.
  static std::unique_ptr<targets::sql::Engine> open_on(const Library& library, bool in_process) {
    const auto factory = [library](std::function<void()> on_progress) {
      return std::make_unique<WatchedEngine>(library, std::move(on_progress));
    };
    return targets::sql::open_engine(factory, library.path, in_process);
  }

  targets::coverage::Blocks take_blocks(unsigned times) override {
    if (!watch_) watch_ = targets::coverage::Watch::start(path_, base_);
    return watch_->take(times);
  }
  void ignore_blocks(const targets::coverage::Blocks& blocks) override {
    if (watch_) watch_->ignore(blocks);
  }

 private:
  std::string path_;
  void* base_;
  std::unique_ptr<targets::coverage::Watch> watch_;
};

}  // namespace emifuzz::oracles::sql
