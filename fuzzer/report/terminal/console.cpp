#include "fuzzer/report/terminal/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <fmt/format.h>

#include "fuzzer/campaign/usage.h"
#include "fuzzer/report/words.h"

namespace emifuzz::fuzzer::report {
namespace {

constexpr double kRedrawSeconds = 0.1;
constexpr double kShortestGapSeconds = 5;
constexpr double kLongestGapSeconds = 600;

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool can_redraw() {
  return isatty(STDERR_FILENO) == 1 && !variable("TERM").empty() && variable("TERM") != "dumb";
}

winsize window() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 10
             ? size
             : winsize{.ws_row = 24, .ws_col = 80};
}

/// A job in the background would draw over whatever the user is doing.
bool is_in_background() {
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

/// A failure to write is ignored, as there is nowhere left to report it.
void put(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace

Console::Console()
    : is_terminal_(can_redraw()),
      started_(campaign::wall_seconds()),
      next_progress_(started_ + (is_terminal_ ? 0 : kShortestGapSeconds)) {}

void Console::line(std::string_view text) {
  redraw(printable(text) + '\n', is_in_background() ? "" : shown_);
}

void Console::complain(std::string_view text) { line("emifuzz: " + std::string(text)); }

void Console::progress(std::string_view text) {
  const double now = campaign::wall_seconds();
  if (now < next_progress_) return;
  if (is_terminal_ && !is_in_background()) {
    next_progress_ = now + kRedrawSeconds;
    redraw("", brief(printable(text), window().ws_col - 1U));
  } else {
    next_progress_ = now + std::clamp((now - started_) / 5, kShortestGapSeconds, kLongestGapSeconds);
    line(text);
  }
}

bool Console::panel(const std::string& lines, std::size_t columns) {
  if (!is_terminal_ || is_in_background() || window().ws_col <= columns ||
      window().ws_row <= std::ranges::count(lines, '\n'))
    return false;
  redraw("", lines);
  return true;
}

void Console::clear_progress() { redraw("", ""); }

Style Console::style() {
  std::string_view locale;
  for (const char* name : {"LC_ALL", "LC_CTYPE", "LANG"})
    if (locale.empty()) locale = variable(name);
  return {.colour = variable("NO_COLOR").empty(),
          .unicode = locale.ends_with("UTF-8") || locale.ends_with("utf8")};
}

void Console::redraw(const std::string& lasting, std::string progress) {
  std::string erase;
  if (!shown_.empty() && !is_in_background()) {
    const auto rows = std::ranges::count(shown_, '\n');
    erase = rows == 0 ? "\r\x1b[J" : fmt::format("\r\x1b[{}A\x1b[J", rows);
  }
  shown_ = std::move(progress);
  put(erase + lasting + shown_);
}

}  // namespace emifuzz::fuzzer::report
