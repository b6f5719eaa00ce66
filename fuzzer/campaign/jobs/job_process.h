#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "corpus/case_store.h"
#include "fuzzer/campaign/usage.h"
#include "targets/process/child.h"

namespace emifuzz::fuzzer::campaign {

using targets::process::Channel;

/// A child sends these to the supervisor, which alone writes to the campaign's folder.
struct Message {
  enum class Kind : char {
    /// The payload is a packed finding, as first seen.
    failure,
    /// The payload is a case for the corpus, which has the `features`.
    new_case,
    /// The worker has started on the first of its seeds that were left.
    seed_taken,
    /// All that came of that seed has been sent.
    seed_checked,
    /// The payload is a packed `SeedTable` of what has come of the user's seeds since the last one.
    seed_figures,
    /// The worker waits to be resumed.
    paused,
    /// The payload is the packed finding that a reduction has reached.
    reduced,
    /// The finding was not reduced, as it has the cause of the group that the payload names.
    alike,
    /// The reduction has ended, and its task waits for another `ReductionOrder`.
    reduction_done,
    /// The payload is a line for the user.
    notice,
    /// The payload is a case on which emifuzz failed.
    tool_error,
    /// The target lets no check be decided, and the payload says why.
    unusable,
    /// emifuzz or its environment cannot go on, and the payload says why.
    broken,
  };

  Kind kind;
  std::string payload;
  corpus::Features features;

  static auto fields(auto& self) { return std::tie(self.kind, self.payload, self.features); }
};

/// A worker or a task, as the supervisor sees it. It has its own temporary folder, which is removed with it.
class JobProcess {
 public:
  JobProcess(corpus::Path scratch, const std::function<void(Channel&)>& work);
  ~JobProcess();

  targets::process::Child& child() { return *child_; }
  /// Returns the messages that have arrived. Once `exit` has a value, this call has returned the last of
  /// them.
  std::vector<Message> receive();
  /// Kills the process, so that the next `receive` sees it end.
  void kill();
  [[nodiscard]] const std::optional<targets::process::Exit>& exit() const { return exit_; }
  /// Returns "SIGSEGV in f < g", or "exit status 3: the last line that it printed".
  [[nodiscard]] std::string describe_exit() const;

  /// Updates `usage` and `idle_seconds`, which is the time for which the process has used no CPU.
  void measure(bool is_meant_to_idle);
  [[nodiscard]] const Usage& usage() const { return usage_; }
  [[nodiscard]] double idle_seconds() const { return idle_seconds_; }

 private:
  corpus::Path scratch_;
  std::optional<targets::process::Child> child_;
  bool killed_ = false;
  std::optional<targets::process::Exit> exit_;
  Usage usage_;
  double idle_seconds_ = 0;
  double measured_at_ = wall_seconds();
};

}  // namespace emifuzz::fuzzer::campaign
