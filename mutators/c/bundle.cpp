#include "mutators/c/bundle.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include "mutators/c/frontend/tokens.h"

namespace emifuzz::mutators::c {
namespace {

/// A static function that only `main` calls is optimised as `main` itself is: as code that runs once. GCC
/// also merges those that its first passes make alike, which saves the later passes.
constexpr std::string_view kPrologue = R"c(#ifdef __GNUC__
#define EMI_STATIC static __attribute__((__noinline__))
#else
#define EMI_STATIC static
#endif
typedef int (*emi_entry)(int, char **, char **);
)c";

constexpr std::string_view kBundleMain = R"c(int emi_fork_each(int);
int main(int emi_count, char **emi_words, char **emi_environment) {{
volatile emi_entry emi_chosen = 0;
switch (emi_fork_each({})) {{
{}}}
return emi_chosen(emi_count, emi_words, emi_environment);
}}
)c";

struct Entry {
  std::string text;
  /// `main` is `int main(void)`, and so can be declared ahead of the text.
  bool is_plain = false;
};

Entry entry_of(const std::string& text) {
  const std::vector<Token> tokens = tokenize(text);
  for (std::size_t index = 0; index + 1 < tokens.size(); ++index) {
    if (tokens[index].text != "main" || tokens[index + 1].text != "(") continue;
    const std::size_t parameters_end = closing_bracket(tokens, index + 1);
    if (parameters_end >= tokens.size() - 1 || tokens[parameters_end + 1].text != "{") continue;
    const std::size_t end = closing_bracket(tokens, parameters_end + 1);
    if (end == kNone) continue;
    const std::string_view parameter = tokens[index + 2].text;
    // Under another name, `main` no longer returns 0 by itself.
    return {apply_edits(text, {{tokens[end].range, "return 0; }"}}),
            index > 0 && tokens[index - 1].text == "int" && (parameter == ")" || parameter == "void")};
  }
  return {text};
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
    if (token.kind == TokenKind::word && (token.text.starts_with("emi_") || is_among(token.text, names)))
      edits.push_back({token.range, name_in_piece(std::string(token.text), index)});
  return apply_edits(text, std::move(edits));
}

std::string bundle_programs(const std::vector<std::string>& programs, const std::vector<std::string>& names) {
  std::string text(kPrologue);
  std::string cases;
  for (std::size_t index = 0; index < programs.size(); ++index) {
    const Entry entry = entry_of(programs[index]);
    const std::string name = name_in_piece("main", index);
    if (entry.is_plain) text += fmt::format("EMI_STATIC int {}(void);\n", name);
    text += fmt::format("#line 1 \"{}\"\n{}\n", kOwnFileName, make_piece(entry.text, names, index));
    cases += entry.is_plain ? fmt::format("case {}: return {}();\n", index, name)
                            : fmt::format("case {}: emi_chosen = (emi_entry){}; break;\n", index, name);
  }
  return text + fmt::format(kBundleMain, programs.size(), cases);
}

}  // namespace emifuzz::mutators::c
