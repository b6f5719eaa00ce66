#include "mutators/c/bundle.h"

#include <algorithm>

#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>

#include "mutators/c/tokens.h"

namespace emifuzz::mutators::c {
namespace {

/// Under another name, `main` no longer returns 0 by itself.
std::string with_explicit_return(const std::string& text) {
  const std::vector<Token> tokens = tokenize(text);
  for (std::size_t index = 0; index + 1 < tokens.size(); ++index) {
    if (tokens[index].text != "main" || tokens[index + 1].text != "(") continue;
    const std::size_t parameters_end = closing_bracket(tokens, index + 1);
    if (parameters_end >= tokens.size() - 1 || tokens[parameters_end + 1].text != "{") continue;
    if (const std::size_t end = closing_bracket(tokens, parameters_end + 1); end != kNone)
      return apply_edits(text, {{tokens[end].range, "return 0; }"}});
  }
  return text;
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
  std::string text;
  std::string table;
  for (std::size_t index = 0; index < programs.size(); ++index) {
    text += fmt::format("#line 1 \"{}\"\n{}\n", kOwnFileName,
                        make_piece(with_explicit_return(programs[index]), names, index));
    table += fmt::format("(emi_entry){}, ", name_in_piece("main", index));
  }
  return text +
         fmt::format("typedef int (*emi_entry)(int, char **, char **);\nemi_entry emi_entries[] = {{{}0}};\n",
                     table);
}

}  // namespace emifuzz::mutators::c
