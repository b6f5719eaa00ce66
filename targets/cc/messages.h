#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Reads what compilers print.
namespace emifuzz::targets::cc {

/// A line of a file, under the name that the compiler knows it by.
struct Place {
  std::string file;
  /// Zero if the place is not known.
  int line = 0;
};

/// Reads "file:line" or "file:line:column".
Place place_in(std::string_view text);

/// The first group of the first match of an extended regular expression, within one line; or empty.
std::string capture(std::string_view text, std::string_view pattern);

/// A program may hold any words, and must not be taken for the compiler speaking.
std::string without_quoted_source(std::string_view log);

/// The failed assertion, or else the message and top frames, free of all that depends on the case or the
/// machine. Empty if the log tells of no crash.
std::string crash_signature(std::string_view log);

bool tells_of_exhaustion(std::string_view log);
std::string first_error(std::string_view log);
Place first_error_place(std::string_view log);
std::vector<int> error_lines(std::string_view log);

}  // namespace emifuzz::targets::cc
