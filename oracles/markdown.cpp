#include "oracles/markdown.h"

#include <algorithm>

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Base64.h>

#include "oracles/printable.h"

namespace emifuzz::oracles {

std::string fenced(std::string_view language, std::string_view text) {
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos) fence += '`';
  const std::string shown = printable(text);
  std::string block =
      fmt::format("{0}{1}\n{2}{3}{0}\n", fence, std::ranges::all_of(language, llvm::isAlnum) ? language : "",
                  shown, text.empty() || text.ends_with('\n') ? "" : "\n");
  if (shown == text) return block;
  return fmt::format(
      "{}\nSome characters are escaped above. This prints the exact bytes:\n\n```sh\necho {} | base64 "
      "-d\n```\n",
      block, llvm::encodeBase64(text));
}

std::string prose(std::string_view text) {
  const std::string shown = printable(text);
  std::string escaped;
  for (std::size_t at = 0; at < shown.size(); ++at) {
    const llvm::StringRef before(shown.data(), at);
    const char letter = shown[at];
    const bool is_within_word = at > 0 && llvm::isAlnum(before.back()) && llvm::isAlnum(shown[at + 1]);
    // GitHub makes a link of a bare address too.
    const bool begins_link =
        (letter == ':' && shown[at + 1] == '/') || (letter == '.' && before.ends_with_insensitive("www"));
    if (begins_link || llvm::StringRef("\\`*[]<>|&#~$@!").contains(letter) ||
        (letter == '_' && !is_within_word))
      escaped += '\\';
    escaped += llvm::isSpace(letter) ? ' ' : letter;
  }
  return escaped;
}

std::string one_line(std::string text) {
  for (char& letter : text)
    if (!llvm::isPrint(letter) || letter == '`' || letter == '\\') letter = ' ';
  return text;
}

}  // namespace emifuzz::oracles
