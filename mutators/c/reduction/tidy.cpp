#include "mutators/c/reduction/tidy.h"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

#include "mutators/c/frontend/tokens.h"

namespace emifuzz::mutators::c {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kPrototypes = {
    {{"printf", "int printf(const char *, ...);\n"},
     {"puts", "int puts(const char *);\n"},
     {"putchar", "int putchar(int);\n"},
     {"abort", "void abort(void);\n"},
     {"exit", "void exit(int);\n"}}};

std::string nth_name(std::string_view letters, std::size_t index) {
  const char letter = letters[index % letters.size()];
  return index < letters.size() ? std::string(1, letter)
                                : fmt::format("{}{}", letter, 1 + (index / letters.size()));
}

}  // namespace

std::string with_canonical_names(const Program& program) {
  constexpr std::string_view kFunctionLetters = "fgh";
  std::map<std::string_view, std::string_view> alphabets;
  for (const std::string& name : program.own_names) alphabets[name] = "STU";
  for (const Node& node : program.nodes)
    if (node.kind == Kind::label) alphabets[node.name] = "L";
  for (const Symbol& symbol : program.symbols)
    if (symbol.definition != kNone)
      alphabets[symbol.name] = symbol.is_function ? kFunctionLetters : "abcdekmnpqrstuvwxz";
  for (const Node& node : program.nodes) {
    if (node.kind != Kind::for_loop || program[node.children[0]].kind != Kind::declaration) continue;
    for (const NodeId counter : program[node.children[0]].children)
      if (program[counter].kind == Kind::variable) alphabets[program.name_of(counter)] = "ij";
  }
  alphabets.erase("main");

  const std::vector<Token> tokens = tokenize(program.text);
  std::set<std::string_view> kept;
  for (const Token& token : tokens)
    if (!alphabets.contains(token.text)) kept.insert(token.text);
  Renaming renaming;
  std::map<std::string_view, std::size_t> used;
  for (const Token& token : tokens) {
    const auto alphabet = alphabets.find(token.text);
    if (alphabet == alphabets.end() || renaming.contains(token.text)) continue;
    std::string& name = renaming[std::string(token.text)];
    while (name.empty() || kept.contains(name)) name = nth_name(alphabet->second, used[alphabet->second]++);
  }
  return rename(program.text, renaming);
}

std::string without_common_headers(const std::string& text) {
  const std::vector<Token> tokens = tokenize(text);
  std::vector<Edit> edits;
  for (const Token& token : tokens) {
    if (token.directive == kNone || token.text != "include") continue;
    const Range line{token.directive, std::min(text.find('\n', token.range.end), text.size())};
    const std::string_view directive = std::string_view(text).substr(line.begin, line.size());
    if (mentions(directive, "<stdio.h>") || mentions(directive, "<stdlib.h>")) edits.push_back({line, ""});
  }
  if (edits.empty()) return text;
  std::string prototypes;
  for (const auto& [name, prototype] : kPrototypes)
    if (std::ranges::count(tokens, name, &Token::text) != 0) prototypes += prototype;
  return prototypes + apply_edits(text, std::move(edits));
}

std::string feature_macros(const std::string& text, const std::string& macros) {
  const auto feature_in = [](const Directive& directive) -> std::string_view {
    const std::string_view name =
        directive.name == "define" && !directive.operands.empty() ? directive.operands[0].text : "";
    return name.starts_with('_') && (name.ends_with("_SOURCE") || name.ends_with("_BITS")) ? name : "";
  };
  std::set<std::string_view> own;
  for (const Directive& directive : directives_in(tokenize(text))) own.insert(feature_in(directive));
  own.erase("");
  std::string lines;
  for (const Directive& directive : directives_in(tokenize(macros)))
    if (own.contains(feature_in(directive)))
      lines.append(macros, directive.range.begin, directive.range.size()).append("\n");
  return lines;
}

}  // namespace emifuzz::mutators::c
