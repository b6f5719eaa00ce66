#include "fuzzer/campaign/jobs/job_process.h"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "targets/crash_report.h"
#include "targets/process/words.h"

namespace emifuzz::fuzzer::campaign {
namespace {

/// Only the end of a log is ever read, and a target may print without end.
constexpr off_t kMaxLogBytes = 1 << 20;
/// A child that sends without pause must not keep the supervisor from the others.
constexpr std::size_t kMaxMessagesAtOnce = 256;

std::string last_line_in(std::string_view log) {
  std::string_view last;
  for (const std::string_view line : targets::process::lines_of(log))
    if (!line.empty() && !targets::is_frame(line)) last = line;
  // libFuzzer's greeting says nothing of why it ended.
  const bool is_greeting = last.starts_with("INFO:") || last.starts_with("WARNING:") ||
                           last.starts_with("This may also happen if the target rejected");
  return is_greeting ? "" : std::string(last.substr(0, 300));
}

}  // namespace

JobProcess::JobProcess(corpus::Path scratch, const std::function<void(Channel&)>& work)
    : scratch_(std::move(scratch)) {
  corpus::make_folder(scratch_);
  child_.emplace([&](Channel& channel) {
    targets::report_fatal_signals();
    setenv("TMPDIR", scratch_.c_str(), 1);
    work(channel);
  });
}

JobProcess::~JobProcess() {
  child_.reset();
  std::error_code ignored;
  std::filesystem::remove_all(scratch_, ignored);
}

std::vector<Message> JobProcess::receive() {
  // The socket can outlast the child in a process that the child forked, so its end is not the only sign.
  if (killed_ || child_->has_exited()) exit_ = child_->wait();
  std::vector<Message> messages;
  while (exit_ || messages.size() < kMaxMessagesAtOnce) {
    std::optional<Message> message = child_->channel().receive<Message>(/*waits=*/false);
    if (!message) break;
    messages.push_back(std::move(*message));
  }
  if (child_->channel().is_closed()) {
    child_->kill();  // A target may have closed the socket of a child that would run on.
    exit_ = child_->wait();
  }
  if (!exit_) child_->clear_log_if_longer_than(kMaxLogBytes);
  return messages;
}

void JobProcess::kill() {
  child_->kill();
  killed_ = true;
}

std::string JobProcess::describe_exit() const {
  const char* name = sigabbrev_np(exit_->signal);
  const std::string cause = exit_->signal == 0 ? fmt::format("exit status {}", exit_->status)
                            : name             ? fmt::format("SIG{}", name)
                                               : fmt::format("signal {}", exit_->signal);
  const std::string log = exit_->is_clean() ? "" : child_->log();
  const std::string last_line = last_line_in(log);
  return cause + targets::top_frames(log) + (last_line.empty() ? "" : ": ") + last_line;
}

void JobProcess::measure(bool is_meant_to_idle) {
  const double before = std::exchange(usage_, usage_of(child_->pid())).cpu_seconds;
  const double now = wall_seconds();
  // A long gap means that we were suspended, and the child may have been too.
  const double elapsed = std::min(now - std::exchange(measured_at_, now), 1.0);
  idle_seconds_ = is_meant_to_idle || usage_.cpu_seconds > before ? 0 : idle_seconds_ + elapsed;
}

}  // namespace emifuzz::fuzzer::campaign
