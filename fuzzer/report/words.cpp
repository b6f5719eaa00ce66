#include "fuzzer/report/words.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringRef.h>

namespace emifuzz::fuzzer::report {
namespace {

bool is_within_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

}  // namespace

std::string number(std::uint64_t value) { return fmt::format("{}", fmt::group_digits(value)); }

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", number(count), noun, count == 1 ? "" : "s");
}

std::string percent(double part, double whole) {
  if (whole <= 0) return "-";
  return part > 0 && part < whole / 2000 ? "<0.1%" : fmt::format("{:.1f}%", 100 * part / whole);
}

std::string duration(double seconds) {
  const auto whole = static_cast<std::uint64_t>(seconds);
  if (seconds < 10) return fmt::format("{:.{}f}s", seconds, seconds < 1 ? 2 : 1);
  if (whole < 60) return fmt::format("{}s", whole);
  if (whole < 3600) return fmt::format("{}m{:02}s", whole / 60, whole % 60);
  return fmt::format("{}h{:02}m", whole / 3600, whole / 60 % 60);
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::string suggestion(std::string_view word, const std::vector<std::string>& names) {
  // Letters that have only changed places count as one slip.
  const auto distance = [&](const std::string& name) {
    return std::ranges::is_permutation(word, name) ? 1
                                                   : llvm::StringRef(word).edit_distance_insensitive(name);
  };
  const auto nearest = std::ranges::min_element(names, {}, distance);
  if (nearest == names.end() || distance(*nearest) > std::max<std::size_t>(word.size() / 3, 1)) return "";
  return fmt::format(" (did you mean '{}'?)", *nearest);
}

std::string markup(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    switch (letter) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      default: escaped += letter;
    }
  }
  return escaped;
}

std::string brief(std::string_view text, std::size_t width) {
  std::string line(text.substr(0, text.find_last_not_of('\n') + 1));
  std::replace(line.begin(), line.end(), '\n', ' ');
  if (line.size() <= width) return line;
  std::size_t end = width - 3;
  while (end > 0 && is_within_character(line[end])) --end;
  return line.substr(0, end) + "...";
}

std::size_t characters_in(std::string_view text) {
  return text.size() - std::ranges::count_if(text, is_within_character);
}

std::string from_difference(std::string_view text, std::string_view other) {
  constexpr std::size_t kLongestStart = 100;
  constexpr std::size_t kContext = 40;
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(text, other).in1 - text.begin());
  if (shared <= kLongestStart) return std::string(text);
  std::size_t start = shared - kContext;
  while (start > 0 && is_within_character(text[start])) --start;
  return fmt::format("...{}", text.substr(start));
}

std::string indented(std::string_view text, std::string_view margin) {
  std::string result;
  for (const std::string_view line : lines_of(text))
    result += fmt::format("{}{}\n", line.empty() ? "" : margin, line);
  return result;
}

std::string table(std::string_view alignments, const Rows& rows) {
  std::vector<std::size_t> widths(alignments.size());
  for (const auto& row : rows)
    for (std::size_t column = 0; column < row.size(); ++column)
      widths.at(column) = std::max(widths.at(column), row[column].size());
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - row[column].size(), ' ');
      line += (alignments[column] == 'r' ? padding + row[column] : row[column] + padding) + "  ";
    }
    text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace emifuzz::fuzzer::report
