#pragma once

#include <string_view>

namespace emifuzz::fuzzer::report {

/// Standard error, where progress and complaints go. On a terminal, progress is one line that is redrawn;
/// elsewhere it is plain lines, ever further apart.
class Console {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { clear_progress(); }

  void line(std::string_view text);
  /// As "emifuzz: TEXT".
  void complain(std::string_view text);
  /// May be called as often as one likes.
  void progress(std::string_view text);
  void clear_progress();

 private:
  bool is_terminal_;
  bool has_progress_ = false;
  double started_;
  double next_progress_;
};

}  // namespace emifuzz::fuzzer::report
