#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "targets/process/words.h"

/// Small pieces of text for people.
namespace emifuzz::fuzzer::report {

using targets::process::lines_of;
using targets::process::shell_word;

/// "1,234,567".
std::string number(std::uint64_t value);
/// "1 group", "2 groups".
std::string counted(std::uint64_t count, std::string_view noun);
/// "12.5%"; "-" of nothing.
std::string percent(double part, double whole);
/// "0.25s", "42s", "3m05s", "2h10m".
std::string duration(double seconds);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// Escapes the control characters by which a case could command the terminal. Lines and tabs stay.
std::string printable(std::string_view text);
/// As valid UTF-8 without control characters, whatever bytes it holds.
std::string legible(std::string_view text);
/// As character data or a quoted attribute of XML or HTML.
std::string markup(std::string_view text);
/// On one line of at most `width` bytes.
std::string brief(std::string_view text, std::size_t width);
/// `text` without the start that it shares with `other`, if that is long enough to push their difference out
/// of a brief line.
std::string from_difference(std::string_view text, std::string_view other);
std::string indented(std::string_view text, std::string_view margin = "    ");

/// Rows in aligned columns. `alignments` has 'l' or 'r' for each column.
std::string table(std::string_view alignments, const std::vector<std::vector<std::string>>& rows);

}  // namespace emifuzz::fuzzer::report
