#include "mutators/c/bundle.h"

#include <algorithm>
#include <span>

#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>

#include "mutators/c/tokens.h"

namespace emifuzz::mutators::c {
namespace {

/// A static function that only `main` calls is optimised as `main` itself is: as code that runs once. GCC
/// also merges those that its first passes make alike, which saves the later passes.
constexpr std::string_view kEntryMacro = R"c(#ifdef __GNUC__
#define EMI_ENTRY static __attribute__((__noinline__))
#else
#define EMI_ENTRY static
#endif
)c";

/// A program whose `main` is ready to be renamed, and the arguments that it takes.
struct Entry {
  std::string text;
  std::string_view arguments;
};

std::string_view arguments_for(std::span<const Token> parameters) {
  if (parameters.empty() || parameters.front().text == "void") return "";
  const auto commas = std::ranges::count(parameters, ",", &Token::text);
  if (commas == 0) return "emi_count";
  return commas == 1 ? "emi_count, emi_words" : "emi_count, emi_words, emi_environment";
}

Entry entry_of(const std::string& text) {
  const std::vector<Token> tokens = tokenize(text);
  for (std::size_t index = 0; index + 1 < tokens.size(); ++index) {
    if (tokens[index].text != "main" || tokens[index + 1].text != "(") continue;
    const std::size_t close = closing_bracket(tokens, index + 1);
    if (close >= tokens.size() - 1 || tokens[close + 1].text != "{") continue;
    const std::size_t end = closing_bracket(tokens, close + 1);
    if (end == kNone) continue;
    // Under another name, `main` no longer returns 0 by itself.
    std::vector<Edit> edits = {{tokens[end].range, "return 0; }"}};
    // A function that was declared before cannot become static.
    if (std::ranges::count(std::span(tokens).first(index), "main", &Token::text) == 0)
      edits.push_back({tokens[index].range, "EMI_ENTRY main"});
    return {apply_edits(text, std::move(edits)),
            arguments_for(std::span(tokens).subspan(index + 2, close - index - 2))};
  }
  return {text, "emi_count, emi_words"};
}

}  // namespace

std::string name_in_piece(const std::string& name, std::size_t index) {
  return fmt::format("{}_p{}", name, index);
}

std::optional<std::size_t> piece_with_name(std::string_view name) {
  std::size_t index = 0;
  if (llvm::StringRef(name).rsplit("_p").second.getAsInteger(10, index)) return std::nullopt;
  return index;
}

std::string make_piece(const std::string& text, const std::vector<std::string>& names, std::size_t index) {
  std::vector<Edit> edits;
  for (const Token& token : tokenize(text))
    if (token.kind == TokenKind::word &&
        (token.text.starts_with("emi_") || std::ranges::count(names, token.text) != 0))
      edits.push_back({token.range, name_in_piece(std::string(token.text), index)});
  return apply_edits(text, std::move(edits));
}

std::string bundle_programs(const std::vector<std::string>& programs, const std::vector<std::string>& names) {
  std::string text(kEntryMacro);
  std::string cases;
  for (std::size_t index = 0; index < programs.size(); ++index) {
    const Entry entry = entry_of(programs[index]);
    text += fmt::format("#line 1 \"{}\"\n{}\n", kOwnFileName, make_piece(entry.text, names, index));
    cases += fmt::format("case {}: return {}({});\n", index, name_in_piece("main", index), entry.arguments);
  }
  return text + fmt::format(
                    "int emi_fork_each(int);\n"
                    "int main(int emi_count, char **emi_words, char **emi_environment) {{\n"
                    "switch (emi_fork_each({})) {{\n{}}}\nreturn 0;\n}}\n",
                    programs.size(), cases);
}

}  // namespace emifuzz::mutators::c
