#include "mutators/c/runs.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include "mutators/c/tokens.h"

namespace emifuzz::mutators::c {
namespace {

constexpr std::string_view kEscapes = "abfnrtv\"\\";
constexpr std::string_view kEscaped = "\a\b\f\n\r\t\v\"\\";

std::string quoted(std::string_view bytes) {
  std::string text = "\"";
  for (const char letter : bytes) {
    if (const std::size_t index = kEscaped.find(letter); index != std::string_view::npos) {
      text += {'\\', kEscapes[index]};
    } else {
      text += llvm::isPrint(letter) ? std::string(1, letter)
                                    : fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
    }
  }
  return text + "\"";
}

std::string unquoted(llvm::StringRef literal) {
  std::string bytes;
  for (llvm::StringRef rest = literal.drop_front().drop_back(); !rest.empty();) {
    const bool is_escape = rest.size() > 1 && rest.consume_front("\\");
    const bool is_hexadecimal = is_escape && rest.front() == 'x';
    llvm::StringRef digits = is_hexadecimal ? rest.substr(1, 2) : rest.take_front(3);
    if (unsigned code = 0; is_escape && !digits.consumeInteger(is_hexadecimal ? 16 : 8, code)) {
      bytes += static_cast<char>(code);
      rest = rest.drop_front(static_cast<std::size_t>(digits.data() - rest.data()));
      continue;
    }
    const std::size_t index = is_escape ? kEscapes.find(rest.front()) : std::string_view::npos;
    bytes += index == std::string_view::npos ? rest.front() : kEscaped[index];
    rest = rest.drop_front();
  }
  return bytes;
}

}  // namespace

std::vector<Run> runs_of(const std::string& text) {
  if (text.find("emifuzz") == std::string::npos) return {{}};
  std::vector<Run> runs;
  const std::vector<Token> tokens = tokenize(text);
  for (std::size_t index = 3; index < tokens.size(); ++index) {
    const std::size_t line = tokens[index].directive;
    if (line != tokens[index - 3].range.begin || tokens[index - 2].text != "pragma" ||
        tokens[index - 1].text != "emifuzz" || tokens[index].text != "run")
      continue;
    Run& run = runs.emplace_back();
    for (bool is_input = false; index + 1 < tokens.size() && tokens[index + 1].directive == line;) {
      const std::string_view word = tokens[++index].text;
      const std::string bytes = word.size() > 1 && word.starts_with('"') ? unquoted(word) : std::string(word);
      if (is_input) run.input += bytes;
      is_input |= word == "<";
      if (!is_input) run.arguments.push_back(bytes);
    }
  }
  return runs.empty() ? std::vector<Run>(1) : runs;
}

std::string to_pragma(const Run& run) {
  std::string line = "#pragma emifuzz run";
  for (const std::string& argument : run.arguments) line += " " + quoted(argument);
  return line + (run.input.empty() ? "" : " < " + quoted(run.input)) + "\n";
}

}  // namespace emifuzz::mutators::c
