#pragma once

#include <string>
#include <string_view>

namespace emifuzz::oracles {

/// Puts code in a fence that nothing in the text can close.
std::string fenced(std::string_view language, std::string_view text);

/// Makes a text safe for a heading, a code span or a one-line comment.
std::string one_line(std::string text);

}  // namespace emifuzz::oracles
