#pragma once

#include <csignal>
#include <ctime>
#include <functional>
#include <set>
#include <string>

#include "targets/duckdb/library.h"
#include "targets/sql/engine.h"

namespace emifuzz::targets::duckdb {

/// Runs DuckDB in this process, on this thread alone, without files, network or extensions.
class Engine : public sql::Engine {
 public:
  /// Only statements that emifuzz has written itself, to read a user's database, may open files.
  enum class Statements : std::uint8_t { any, own };

  explicit Engine(Library library, std::function<void()> on_progress = {},
                  Statements statements = Statements::any);
  ~Engine() override;

  sql::Result reset() override;
  std::vector<sql::Result> execute(std::span<const std::string> statements,
                                   const sql::Limits& limits) override;
  sql::PlanFeatures plan_features(const std::string& query, const sql::Limits& limits) override;

  double cpu_seconds() override { return cpu_seconds_; }

 private:
  void close();
  void open();
  /// Empties the instance, which costs a small part of what a new one does. Returns false if it must go.
  bool empty_instance();
  void note_effect_on_instance(const std::string& statement);
  sql::Result execute_one(const std::string& statement, const sql::Limits& limits);
  /// DuckDB has no progress handler, so a timer of CPU time takes its place.
  static void tick(int signal, siginfo_t* info, void* context);
  /// A statement that waits uses no CPU time, so a second timer goes by the clock.
  void note_clock_tick();
  [[nodiscard]] int most_idle_ticks() const;

  Library library_;
  bool has_async_threads_ = library_.has_setting("async_threads");
  std::function<void()> on_progress_;
  Statements statements_;
  Library::Handle database_ = nullptr;
  Library::Handle connection_ = nullptr;
  timer_t timer_{};
  timer_t clock_timer_{};
  /// The running statement is interrupted when this reaches 0. It is negative between statements.
  volatile std::sig_atomic_t ticks_left_ = -1;
  /// This counts the ticks of the clock that the running statement has slept through, since it last had one
  /// of CPU time.
  volatile std::sig_atomic_t idle_ticks_ = 0;
  /// These are the counts of the process at the last tick of the clock.
  long sleeps_ = 0;
  long page_faults_ = 0;
  /// Some statement since the last reset has named a function that waits on purpose.
  bool may_sleep_ = false;
  /// These statements take back the settings since the last reset.
  std::set<std::string> resets_;
  /// The instance may be emptied so many more times.
  int uses_left_ = 0;
  double cpu_seconds_ = 0;
};

}  // namespace emifuzz::targets::duckdb
