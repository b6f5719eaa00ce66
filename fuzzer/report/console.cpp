#include "fuzzer/report/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "fuzzer/campaign/usage.h"
#include "fuzzer/report/words.h"

namespace emifuzz::fuzzer::report {
namespace {

constexpr double kRedrawSeconds = 0.1;
constexpr double kShortestGapSeconds = 5;
constexpr double kLongestGapSeconds = 600;

bool can_redraw() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) == 1 && terminal != nullptr && std::string_view(terminal) != "dumb";
}

std::size_t columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 10 ? size.ws_col : 80;
}

/// A failure is ignored: nobody is left to tell.
void put(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace

Console::Console()
    : is_terminal_(can_redraw()),
      started_(campaign::wall_seconds()),
      next_progress_(started_ + (is_terminal_ ? 0 : kShortestGapSeconds)) {}

void Console::line(std::string_view text) {
  clear_progress();
  put(printable(text) + '\n');
}

void Console::complain(std::string_view text) { line("emifuzz: " + std::string(text)); }

void Console::progress(std::string_view text) {
  const double now = campaign::wall_seconds();
  if (now < next_progress_) return;
  if (is_terminal_) {
    next_progress_ = now + kRedrawSeconds;
    put("\r\x1b[K" + brief(printable(text), columns() - 1));
    has_progress_ = true;
  } else {
    next_progress_ = now + std::clamp((now - started_) / 5, kShortestGapSeconds, kLongestGapSeconds);
    line(text);
  }
}

void Console::clear_progress() {
  if (has_progress_) put("\r\x1b[K");
  has_progress_ = false;
}

}  // namespace emifuzz::fuzzer::report
