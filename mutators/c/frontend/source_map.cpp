#include "mutators/c/frontend/source_map.h"

#include <algorithm>

namespace emifuzz::mutators::c {
namespace {

std::size_t begin_of(const Declaration& declaration) { return declaration.range.begin; }

}  // namespace

SourceMap::SourceMap(const std::string& text) : tokens_(tokenize(text)) {
  for (const Directive& directive : directives_in(tokens_)) {
    directives_.push_back({.range = directive.range, .is_directive = true});
    if (directive.name == "define" && !directive.operands.empty())
      directives_.back().names.emplace_back(directive.operands.front().text);
  }
}

std::size_t SourceMap::index_at(std::size_t offset) const {
  const auto found =
      std::ranges::lower_bound(tokens_, offset, {}, [](const Token& token) { return token.range.begin; });
  return static_cast<std::size_t>(found - tokens_.begin());
}

Range SourceMap::span(std::size_t first, std::size_t last) const {
  const std::size_t index = index_at(last);
  if (first > last || index == tokens_.size() || tokens_[index].range.begin != last) return {};
  const auto directive = std::ranges::lower_bound(directives_, first, {}, begin_of);
  if (directive != directives_.end() && directive->range.begin < last) return {};
  return {first, tokens_[index].range.end};
}

Range SourceMap::with_semicolon(Range range) const {
  const std::size_t next = index_at(range.end);
  if (range.empty() || next == tokens_.size() || tokens_[next].text != ";") return {};
  return {range.begin, tokens_[next].range.end};
}

void SourceMap::add(Declaration declaration, std::size_t first, std::size_t last, bool has_body) {
  std::size_t end = index_at(last);
  if (first > last || end == tokens_.size()) return;
  if (!has_body) {
    while (end + 1 < tokens_.size() && tokens_[end].text != ";") {
      const std::size_t closing = tokens_[end].text == "{" ? closing_bracket(tokens_, end) : kNone;
      end = closing == kNone ? end + 1 : closing;
    }
  }
  // Attributes before a declaration may lie outside Clang's range.
  std::size_t begin = index_at(first);
  while (begin > 0 && tokens_[begin - 1].directive == kNone && tokens_[begin - 1].text != ";" &&
         tokens_[begin - 1].text != "}" &&
         (declarations_.empty() || tokens_[begin - 1].range.begin >= declarations_.back().range.end))
    --begin;
  declaration.range = {tokens_[begin].range.begin, tokens_[end].range.end};

  while (!declarations_.empty() && declarations_.back().range.end > declaration.range.begin) {
    const Declaration& earlier = declarations_.back();
    declaration.range = {std::min(earlier.range.begin, declaration.range.begin),
                         std::max(earlier.range.end, declaration.range.end)};
    declaration.names.insert(declaration.names.begin(), earlier.names.begin(), earlier.names.end());
    declaration.roots.insert(declaration.roots.begin(), earlier.roots.begin(), earlier.roots.end());
    declaration.fields.clear();
    declarations_.pop_back();
  }
  declarations_.push_back(std::move(declaration));
}

std::vector<Declaration> SourceMap::finish() const {
  std::vector<Declaration> all = declarations_;
  for (const Declaration& directive : directives_) {
    const auto after = std::ranges::upper_bound(declarations_, directive.range.begin, {}, begin_of);
    if (after == declarations_.begin() || !std::prev(after)->range.contains(directive.range.begin))
      all.push_back(directive);
  }
  std::ranges::sort(all, {}, begin_of);
  return all;
}

}  // namespace emifuzz::mutators::c
