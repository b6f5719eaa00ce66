#pragma once

#include <string>
#include <string_view>
#include <vector>

/// These functions read what compilers print.
namespace emifuzz::targets::cc {

/// A `Place` is a line of a file, as the compiler names it. Line 0 is an unknown place.
struct Place {
  std::string file;
  int line = 0;
};

/// Reads "file:line" or "file:line:column".
Place place_in(std::string_view text);

/// Returns the first group of the first match of an extended regular expression, within one line; or empty.
std::string capture(std::string_view text, std::string_view pattern);

/// A program may hold any words, and must not be taken for the compiler speaking.
std::string without_quoted_source(std::string_view log);

/// Returns the failed assertion, or else the message and top frames, free of all that depends on the case or
/// the machine. The result is empty if the log tells of no crash.
std::string crash_signature(std::string_view log);

bool reports_exhaustion(std::string_view log);
std::string first_error(std::string_view log);
Place first_error_place(std::string_view log);
std::vector<int> error_lines(std::string_view log);

}  // namespace emifuzz::targets::cc
