#include "fuzzer/campaign/interrupt.h"

#include <array>
#include <csignal>

namespace emifuzz::fuzzer::campaign {
namespace {

constexpr std::array kInterrupts = {SIGINT, SIGTERM, SIGHUP};

volatile std::sig_atomic_t received = 0;

}  // namespace

void catch_interrupts() {
  for (const int signal : kInterrupts) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (signal == SIGHUP && action.sa_handler == SIG_IGN) continue;  // Under nohup.
    action.sa_handler = [](int) { received = 1; };
    action.sa_flags = SA_RESTART | (signal == SIGINT ? static_cast<int>(SA_RESETHAND) : 0);
    sigaction(signal, &action, nullptr);
  }
  // Whoever reads our progress may go away without taking the work along.
  std::signal(SIGPIPE, SIG_IGN);
  // A file that may not grow is a failed write like any other.
  std::signal(SIGXFSZ, SIG_IGN);
}

bool interrupted() { return received != 0; }

void restore_default_signals() {
  for (const int signal : kInterrupts) std::signal(signal, SIG_DFL);
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_DFL);
}

}  // namespace emifuzz::fuzzer::campaign
