#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace emifuzz::fuzzer::report {

/// What a terminal can show besides ASCII.
struct Style {
  bool colour = false;
  bool unicode = false;
};

/// Standard error, where progress and complaints go. On a terminal, progress is redrawn below the lines that
/// stay; elsewhere it is plain lines, ever further apart.
class Console {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { clear_progress(); }

  void line(std::string_view text);
  /// Writes "emifuzz: TEXT".
  void complain(std::string_view text);
  /// Shows progress. It limits its own rate, so it may be called at any rate.
  void progress(std::string_view text);
  /// Shows progress in several lines, which may hold colours. Returns false if no terminal has room for them.
  bool panel(const std::string& lines, std::size_t columns);
  void clear_progress();

  /// Reads the style from `NO_COLOR` and the locale.
  [[nodiscard]] static Style style();

 private:
  /// Replaces the progress that is shown, in one write so that it does not flicker.
  void redraw(const std::string& lasting, std::string progress);

  bool is_terminal_;
  std::string shown_;
  double started_;
  double next_progress_;
};

}  // namespace emifuzz::fuzzer::report
