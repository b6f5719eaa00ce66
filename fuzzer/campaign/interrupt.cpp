#include "fuzzer/campaign/interrupt.h"

#include <csignal>
#include <initializer_list>

namespace emifuzz::fuzzer::campaign {
namespace {

volatile std::sig_atomic_t received = 0;

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (signal == SIGHUP && action.sa_handler == SIG_IGN) continue;  // nohup has asked for that.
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

}  // namespace emifuzz::fuzzer::campaign
