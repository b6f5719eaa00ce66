#include <algorithm>

#include <fmt/format.h>

#include "mutators/c/experiments/experiments.h"
#include "mutators/c/frontend/tokens.h"

namespace emifuzz::mutators::c {
namespace {

bool is_branch(const Directive& directive) {
  return directive.name.starts_with("if") || directive.name.starts_with("el");
}

/// Returns the words outside conditionals that look like predefined macros, and that the text does not
/// define.
std::vector<Token> reserved_words(const std::vector<Token>& tokens) {
  // These macros depend on where they stand, and not on the compiler.
  std::set<std::string_view> excluded = {"__LINE__",    "__FILE__",    "__FILE_NAME__", "__BASE_FILE__",
                                         "__COUNTER__", "__VA_ARGS__", "__VA_OPT__",    "__INCLUDE_LEVEL__"};
  std::set<std::size_t> conditions;
  for (const Directive& directive : directives_in(tokens)) {
    if (is_branch(directive)) conditions.insert(directive.range.begin);
    if ((directive.name == "define" || directive.name == "undef") && !directive.operands.empty())
      excluded.insert(directive.operands.front().text);
  }
  std::vector<Token> words;
  std::ranges::copy_if(tokens, std::back_inserter(words), [&](const Token& token) {
    return token.kind == TokenKind::word && token.text.starts_with("__") && token.text.ends_with("__") &&
           !excluded.contains(token.text) && !conditions.contains(token.directive);
  });
  return words;
}

}  // namespace

bool leaves_choices(const std::string& text) {
  const std::vector<Token> tokens = tokenize(text);
  return std::ranges::any_of(directives_in(tokens), is_branch) || !reserved_words(tokens).empty();
}

std::string with_questions(const std::string& text) {
  const std::vector<Token> tokens = tokenize(text);
  std::vector<Edit> edits;
  std::string questions = "\n";
  for (const Directive& directive : directives_in(tokens)) {
    if (!is_branch(directive)) continue;
    questions += fmt::format("#ifdef EMIFUZZ_{0}\nemifuzz_branch {0}\n#endif\n", edits.size());
    edits.push_back(
        {{directive.range.end, directive.range.end}, fmt::format("\n#define EMIFUZZ_{}", edits.size())});
  }
  std::set<std::string_view> asked;
  for (const Token& word : reserved_words(tokens))
    if (asked.insert(word.text).second)
      questions += fmt::format("#ifdef {0}\nemifuzz_macro \"{0}\" {0} emifuzz_end\n#endif\n", word.text);
  return apply_edits(text, std::move(edits)) + questions;
}

PreprocessorChoices read_choices(const std::string& preprocessed) {
  std::vector<Token> tokens = tokenize(preprocessed);
  std::erase_if(tokens, [](const Token& token) { return token.directive != kNone; });
  PreprocessorChoices choices;
  for (std::size_t index = 0; index + 1 < tokens.size(); ++index) {
    const std::string_view operand = tokens[index + 1].text;
    if (tokens[index].text == "emifuzz_branch" && tokens[index + 1].kind == TokenKind::number)
      choices.branches.insert(std::strtoul(std::string(operand).c_str(), nullptr, 10));
    if (tokens[index].text != "emifuzz_macro") continue;
    const std::string name(operand.substr(1, operand.size() - 2));
    std::string value;
    for (index += 2; index < tokens.size() && tokens[index].text != "emifuzz_end"; ++index)
      value.append(value.empty() ? "" : " ").append(tokens[index].text);
    // A macro that takes arguments is left as it is. Headers define those for compilers that lack a keyword.
    if (value != name) choices.macros[name] = value;
  }
  return choices;
}

std::string with_choices(const std::string& text, const PreprocessorChoices& choices) {
  const std::vector<Token> tokens = tokenize(text);
  std::vector<Edit> edits;
  std::size_t branch = 0;
  for (const Directive& directive : directives_in(tokens)) {
    if (!is_branch(directive)) continue;
    const bool is_taken = choices.branches.contains(branch++);
    if (directive.name == "else") continue;
    std::string line = fmt::format("#{} {:d}", directive.name.starts_with("if") ? "if" : "elif", is_taken);
    const std::string_view original =
        std::string_view(text).substr(directive.range.begin, directive.range.size());
    edits.push_back({directive.range, line.append(std::ranges::count(original, '\n'), '\n')});
  }
  for (const Token& word : reserved_words(tokens))
    if (const auto found = choices.macros.find(std::string(word.text)); found != choices.macros.end())
      edits.push_back({word.range, found->second});
  return apply_edits(text, std::move(edits));
}

}  // namespace emifuzz::mutators::c
