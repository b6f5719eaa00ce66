#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace emifuzz::targets::process {

using Words = std::vector<std::string>;

/// Splits at white space, honouring quotes and backslashes. Nothing is expanded.
Words split_words(std::string_view command);

/// These quote a word or a command line, so that a POSIX shell reads it unchanged.
std::string shell_word(std::string_view word);
std::string shell_line(const Words& words);

/// Returns the absolute path of an executable file, given as a path or as a name to look up in PATH. Links
/// are kept, as drivers go by the name under which they are called.
std::optional<std::string> find_program(const std::string& name);

Words concatenate(Words first, const Words& second);

std::vector<std::string_view> lines_of(std::string_view text);

}  // namespace emifuzz::targets::process
