#pragma once

#include <sys/types.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "targets/sql/engine.h"
#include "targets/sql/wire.h"

namespace emifuzz::targets::sql {

/// Runs another engine in a child process, so that its crash or hang is a result. The next call then starts
/// with an empty database.
class IsolatedEngine final : public Engine {
 public:
  /// The engine must call `on_progress` now and then while a statement runs.
  using Factory = std::function<std::unique_ptr<Engine>(std::function<void()> on_progress)>;

  /// `library` is the loaded file whose frames describe a crash.
  IsolatedEngine(Factory factory, std::string library)
      : factory_(std::move(factory)), library_(std::move(library)) {}
  IsolatedEngine(const IsolatedEngine&) = delete;
  IsolatedEngine& operator=(const IsolatedEngine&) = delete;
  ~IsolatedEngine() override;

  std::vector<Result> run(std::span<const std::string> commands, const Limits& limits) override;
  double cpu_seconds() override { return earlier_cpu_seconds_ + child_cpu_seconds_; }

 private:
  void start();
  /// Waits for the child, and says how it ended.
  Result reap();

  Factory factory_;
  std::string library_;
  std::optional<Wire> wire_;
  pid_t child_ = -1;
  /// A file in memory that holds the child's standard error.
  int log_ = -1;
  double earlier_cpu_seconds_ = 0;
  double child_cpu_seconds_ = 0;
};

/// The factory's engine, in this process or else isolated.
std::unique_ptr<Engine> open_engine(IsolatedEngine::Factory factory, std::string library, bool in_process);

}  // namespace emifuzz::targets::sql
