#include "targets/mysql/crash_log.h"

#include <cstring>
#include <regex>

#include <fmt/format.h>

#include "targets/coverage/binary.h"
#include "targets/process/words.h"
#include "targets/sql/server_folder.h"

namespace emifuzz::targets::mysql {
namespace {

/// Returns " in f < g < h" for the frames below the signal's handler that are not libc's. A frame without a
/// name goes by the end of its address, which is the same wherever the server is loaded.
std::string frames_in(std::string_view log) {
  constexpr int kFramesShown = 3;
  constexpr std::size_t kLongestLine = 1000;
  // The first form is that of MySQL from 8.4 on.
  const std::regex numbered(R"( *#\d+ 0x([0-9a-f]+) ([^ (]+).*)");
  const std::regex bracketed(R"([^(]*\(([^(+]*).*\[0x([0-9a-f]+)\])");
  std::string names;
  int shown = 0;
  bool is_past_handler = false;
  for (const std::string_view whole : process::lines_of(log)) {
    const std::string line(whole.substr(0, kLongestLine));
    std::smatch parts;
    const bool is_numbered = std::regex_match(line, parts, numbered);
    if (!is_numbered && !std::regex_match(line, parts, bracketed)) continue;
    const std::string address = parts.str(is_numbered ? 1 : 2);
    const std::string name = parts.str(is_numbered ? 2 : 1);
    // Libraries are mapped at the top of the address space.
    const bool is_in_library = address.starts_with("7") || address.starts_with("ffff");
    is_past_handler |= is_in_library;
    if (is_in_library || !is_past_handler) continue;
    names += (shown == 0 ? " in " : " < ") +
             (name.empty() || name == "<unknown>"
                  ? "0x..." + address.substr(address.size() - std::min<std::size_t>(address.size(), 3))
                  : coverage::plain_name(name));
    if (++shown == kFramesShown) break;
  }
  return names;
}

}  // namespace

std::string crash_in(const std::string& log) {
  for (const char* mark : {"SUMMARY: ", "Failing assertion: ", "Assertion `"})
    if (std::string line = sql::line_from(log, mark); !line.empty()) return line;
  // InnoDB puts the thread's number after the place.
  if (const std::string line = sql::line_from(log, "Assertion failure: "); !line.empty())
    return line.substr(0, line.rfind(" thread "));
  constexpr std::string_view kMark = " got signal ";
  const std::size_t at = log.find(kMark);
  if (at == std::string::npos) return "";
  const char* name = sigabbrev_np(std::atoi(&log[at + kMark.size()]));
  return fmt::format("SIG{}{}", name != nullptr ? name : "NAL", frames_in(std::string_view(log).substr(at)));
}

}  // namespace emifuzz::targets::mysql
