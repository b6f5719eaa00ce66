#include "targets/cc/messages.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include "targets/process/words.h"

namespace emifuzz::targets::cc {
namespace {

constexpr int kTopFrames = 3;

bool matches(std::string_view text, std::string_view pattern) {
  return llvm::Regex(pattern, llvm::Regex::Newline).match(text);
}

/// Returns the innermost functions of GCC's or LLVM's backtrace, without those that only report the
/// crash.
std::string top_frames(std::string_view log) {
  std::string frames;
  int count = 0;
  for (const std::string_view line : process::lines_of(log)) {
    std::string name;
    for (const std::string start : {"^", "^ *#[0-9]+ ", "^[0-9]+ +[^ ]+ +"})
      if (name.empty()) name = capture(line, start + "0x[0-9a-f]+ ([A-Za-z_][A-Za-z_0-9:]*)");
    if (name.empty() || matches(name,
                                "^(llvm::sys::|_|(crash_signal|fancy_abort|internal_error|diagnostic|raise$|"
                                "gsignal|abort$|pthread_kill|SignalHandler|CrashRecovery))"))
      continue;
    frames += (count == 0 ? " in " : " < ") + name;
    if (++count == kTopFrames) break;
  }
  return frames;
}

}  // namespace

std::string capture(std::string_view text, std::string_view pattern) {
  llvm::SmallVector<llvm::StringRef> groups;
  return llvm::Regex(pattern, llvm::Regex::Newline).match(text, &groups) ? groups[1].str() : "";
}

Place place_in(std::string_view text) {
  const auto [before, last] = llvm::StringRef(text).rsplit(':');
  const auto [file, middle] = before.rsplit(':');
  Place place;
  if (!middle.getAsInteger(10, place.line)) {
    place.file = file;
  } else if (!last.getAsInteger(10, place.line)) {
    place.file = before;
  }
  if (place.file.starts_with("./")) place.file.erase(0, 2);
  return place;
}

std::string without_quoted_source(std::string_view log) {
  const llvm::Regex quotation("^ *[0-9]* \\| ");
  std::string kept;
  for (const std::string_view line : process::lines_of(log))
    if (!quotation.match(line)) kept.append(line).append("\n");
  return kept;
}

std::string crash_signature(std::string_view log) {
  if (const std::string assertion = capture(log, "(Assertion .* failed)"); !assertion.empty())
    return assertion;
  if (const std::string message = capture(log, "internal compiler error: (.*)"); !message.empty()) {
    if (matches(message, " at [^ ]+:[0-9]+")) return message;
    const std::string pass = capture(log, "^during [A-Z]+ pass: (.*)");
    return message + (pass.empty() ? "" : " during " + pass) + top_frames(log);
  }
  if (!matches(log, "PLEASE submit a bug report|Stack dump:|error in backend|failed due to signal"))
    return "";
  std::string message = capture(log, "(UNREACHABLE executed)");
  if (message.empty()) message = capture(log, "error in backend: ([^:]*)");
  if (message.empty()) message = "crash";
  // The last pass named is the innermost.
  std::string pass;
  for (const std::string_view line : process::lines_of(log))
    if (std::string name = capture(line, "Running pass ['\"]([^'\"<]*)"); !name.empty())
      pass = std::move(name);
  return message + (pass.empty() ? "" : " during " + pass) + top_frames(log);
}

bool reports_exhaustion(std::string_view log) {
  return matches(log,
                 "out of memory|memory exhausted|Cannot allocate memory|bad_alloc|No space left on device|"
                 "Killed|Terminated|File size limit|Resource temporarily unavailable");
}

std::string first_error(std::string_view log) {
  std::string message = capture(log, "(undefined (reference to|symbol).*)");
  if (message.empty()) message = capture(log, "error: (.*)");
  // chibicc quotes the line, and gives the message below it.
  if (message.empty()) message = capture(log, "^ *\\^ (.+)");
  return message.empty() ? capture(log, "(.+)") : message;
}

Place first_error_place(std::string_view log) {
  return place_in(capture(log, "^(.*[0-9]): (fatal )?error: "));
}

std::vector<int> error_lines(std::string_view log) {
  std::vector<int> lines;
  for (const std::string_view line : process::lines_of(log))
    if (const std::string number = capture(line, "^case\\.c:([0-9]{1,9}):.*error"); !number.empty())
      lines.push_back(std::stoi(number));
  // Some compilers do not say "error", and stop at the first.
  if (const std::string number = capture(log, "^case\\.c:([0-9]{1,9}): "); lines.empty() && !number.empty())
    lines.push_back(std::stoi(number));
  return lines;
}

}  // namespace emifuzz::targets::cc
