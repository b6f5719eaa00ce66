#include <utility>

#include "mutators/c/reduction/cut.h"

namespace emifuzz::mutators::c {
namespace {

/// Proposes to cut the halves, quarters and so on of a row of ranges.
void cut_runs(const std::vector<Range>& row, std::vector<Cut>& cuts) {
  for (std::size_t length = (row.size() + 1) / 2; length > 0; length = length == 1 ? 0 : (length + 1) / 2) {
    for (std::size_t first = 0; first < row.size(); first += length) {
      Cut& run = cuts.emplace_back();
      for (std::size_t index = first; index < std::min(first + length, row.size()); ++index)
        run.push_back({row[index], ""});
    }
  }
}

/// A `Level` holds the text within one pair of brackets, in chunks that end with a statement or an element.
struct Level {
  std::vector<Range> chunks;
  std::size_t chunk_begin = 0;
  Range open;
};

}  // namespace

void propose_declaration_runs(const Program& program, std::vector<Cut>& cuts) {
  std::vector<Range> definitions;
  for (const Declaration& declaration : program.declarations)
    if (!declaration.roots.empty()) definitions.push_back(declaration.range);
  cut_runs(definitions, cuts);
}

void propose_chunk_cuts(const std::string& text, std::vector<Cut>& cuts) {
  const std::vector<Token> tokens = tokenize(text);
  std::vector<Level> levels(1);
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    const Token next = index + 1 < tokens.size() ? tokens[index + 1] : Token{};
    const bool is_code = token.directive == kNone;
    if (is_code && (token.text == "{" || token.text == "(" || token.text == "[")) {
      levels.push_back({.chunk_begin = token.range.end, .open = token.range});
      continue;
    }
    if (is_code && (token.text == "}" || token.text == ")" || token.text == "]") && levels.size() > 1) {
      const Level& inner = levels.back();
      cut_runs(inner.chunks, cuts);
      cuts.push_back({{{inner.open.end, token.range.begin}, token.text == "}" ? "" : "0"}});
      cuts.push_back({{inner.open, " "}, {token.range, " "}});
      levels.pop_back();
    }
    const bool ends_chunk = is_code ? token.text == ";" || (token.text == "," && levels.size() > 1) ||
                                          (token.text == "}" && next.text != ";" && next.text != "else")
                                    : next.directive != token.directive;
    if (ends_chunk) {
      Level& level = levels.back();
      level.chunks.push_back({std::exchange(level.chunk_begin, token.range.end), token.range.end});
    }
  }
  cut_runs(levels.front().chunks, cuts);
}

}  // namespace emifuzz::mutators::c
