#pragma once

#include <string>
#include <string_view>

namespace emifuzz::oracles {

/// Puts code in a fence that nothing in the text can close. If any of it has to be escaped, a command that
/// prints the exact bytes follows.
std::string fenced(std::string_view language, std::string_view text);

/// Puts a text on one line for a heading, a paragraph or a table, and escapes all that Markdown would act on.
std::string prose(std::string_view text);

/// Makes a text safe for a code span or a one-line comment.
std::string one_line(std::string text);

}  // namespace emifuzz::oracles
