#pragma once

#include <memory>
#include <string>

#include "targets/coverage/watch.h"
#include "targets/sql/engine.h"

namespace emifuzz::targets::sql {

/// An engine in this process whose basic blocks can be asked for, by a command, so from another process too.
class WatchedEngine final : public Engine {
 public:
  /// `library` is the loaded file that holds the engine's code.
  WatchedEngine(std::unique_ptr<Engine> engine, std::string library)
      : engine_(std::move(engine)), library_(std::move(library)) {}

  std::vector<Result> run(std::span<const std::string> commands, const Limits& limits) override;
  double cpu_seconds() override { return engine_->cpu_seconds(); }

 private:
  std::unique_ptr<Engine> engine_;
  std::string library_;
  std::unique_ptr<coverage::Watch> watch_;
};

/// `coverage::Watch::take`, of a `WatchedEngine` or of an engine that isolates one. The first call starts the
/// watch.
coverage::Blocks take_blocks(Engine& engine, unsigned times);

}  // namespace emifuzz::targets::sql
