#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "corpus/files.h"

namespace emifuzz::fuzzer::campaign {

/// From a child to the supervisor, which alone writes to the campaign's folder.
struct Message {
  enum class Kind : char {
    /// A packed finding, as first seen.
    failure,
    /// The features of the `new_case` that follows.
    features,
    new_case,
    /// The worker has started on the first of its seeds that were left.
    seed_taken,
    /// All that came of that seed has been sent.
    seed_checked,
    /// A packed `SeedTable`, of what has come of the user's seeds since the last.
    seed_figures,
    /// The worker waits to be resumed.
    parked,
    /// The packed finding that a reduction has reached.
    reduced,
    /// A line for the user.
    notice,
    /// A case on which emifuzz failed.
    tool_error,
    /// The target lets no check be decided, and why.
    unusable,
    /// emifuzz or its environment cannot go on, and why.
    broken,
  };

  Kind kind;
  std::string payload;
};

/// A child's end of its pipe.
class Channel {
 public:
  explicit Channel(corpus::Descriptor pipe) : pipe_(std::move(pipe)) {}

  /// Ends the process if the supervisor is gone.
  void send(Message::Kind kind, std::string_view payload = {}) const;

 private:
  corpus::Descriptor pipe_;
};

struct Exit {
  /// The signal that ended it, or 0.
  int signal = 0;
  int status = 0;
  /// With its own children.
  double cpu_seconds = 0;
  /// Where it crashed, as " in f < g".
  std::string frames;
  /// The last line that it printed.
  std::string last_words;

  [[nodiscard]] bool is_clean() const { return signal == 0 && status == 0; }
  /// "SIGSEGV in f < g", "exit status 3: its last words".
  [[nodiscard]] std::string describe() const;
};

/// A forked process that dies with this one, and with this object. It has its own process group, so Ctrl-C
/// does not reach it, and its own temporary folder, which goes when it does.
class Child {
 public:
  Child(const corpus::Path& scratch, const std::function<void(const Channel&)>& work);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  [[nodiscard]] pid_t pid() const { return pid_; }
  /// Readable when there is a message, or it has ended.
  [[nodiscard]] int pipe() const { return pipe_.get(); }

  /// The messages that have arrived. Once `exit` has a value, this call has returned the last of them.
  std::vector<Message> receive();
  [[nodiscard]] const std::optional<Exit>& exit() const { return exit_; }
  /// The next `receive` sees it end.
  void kill();

 private:
  /// False at the end of the pipe.
  bool drain();
  void reap(bool block);

  corpus::Path scratch_;
  pid_t pid_ = 0;
  corpus::Descriptor pipe_;
  std::string unread_;
  bool killed_ = false;
  std::optional<Exit> exit_;
};

/// Makes the orphans of our children ours, so that `end_strays` can find them and their CPU time counts.
void adopt_orphans();
/// Kills and waits for every child of this process but those in `spared`.
void end_strays(const std::set<pid_t>& spared);

}  // namespace emifuzz::fuzzer::campaign
