#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "oracles/printable.h"
#include "targets/process/words.h"

/// These functions format small pieces of text for people.
namespace emifuzz::fuzzer::report {

using oracles::printable;
using targets::process::lines_of;
using targets::process::shell_word;

/// Writes "1,234,567".
std::string number(std::uint64_t value);
/// Writes "1 group" or "2 groups".
std::string counted(std::uint64_t count, std::string_view noun);
/// Writes "12.5%", or "-" if `whole` is zero.
std::string percent(double part, double whole);
/// Writes "0.25s", "42s", "3m05s" or "2h10m".
std::string duration(double seconds);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// Writes " (did you mean 'run'?)" if one of the names is near to the word, and otherwise nothing.
std::string suggestion(std::string_view word, const std::vector<std::string>& names);

/// Escapes text for the character data or a quoted attribute of XML or HTML.
std::string markup(std::string_view text);
/// Puts text on one line of at most `width` bytes.
std::string brief(std::string_view text, std::size_t width);
std::size_t characters_in(std::string_view text);
/// Drops the start that `text` shares with `other`, if it would push their difference out of a brief line.
std::string from_difference(std::string_view text, std::string_view other);
std::string indented(std::string_view text, std::string_view margin = "    ");

/// Lists the lines of both texts, each behind "- ", "+ " or two spaces. Long shared stretches become "...".
std::string diff(std::string_view before, std::string_view after);

using Rows = std::vector<std::vector<std::string>>;

/// Aligns rows in columns. `alignments` has 'l' or 'r' for each column.
std::string table(std::string_view alignments, const Rows& rows);

}  // namespace emifuzz::fuzzer::report
