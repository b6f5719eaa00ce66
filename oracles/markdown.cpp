#include "oracles/markdown.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

namespace emifuzz::oracles {

std::string fenced(std::string_view language, std::string_view text) {
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos) fence += '`';
  return fmt::format("{0}{1}\n{2}{3}{0}\n", fence, language, text,
                     text.empty() || text.ends_with('\n') ? "" : "\n");
}

std::string one_line(std::string text) {
  for (char& letter : text)
    if (!llvm::isPrint(letter) || letter == '`' || letter == '\\') letter = ' ';
  return text;
}

}  // namespace emifuzz::oracles
