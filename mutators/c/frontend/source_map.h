#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "mutators/c/frontend/tokens.h"
#include "mutators/c/program.h"

namespace emifuzz::mutators::c {

/// Turns the token offsets that Clang reports into ranges of text that can be cut out whole.
class SourceMap {
 public:
  explicit SourceMap(const std::string& text);

  /// Spans the tokens at the offsets `first` through `last`. The range is empty if a directive lies between.
  [[nodiscard]] Range span(std::size_t first, std::size_t last) const;
  /// Extends a range over the semicolon after it. The result is empty if there is none.
  [[nodiscard]] Range with_semicolon(Range range) const;

  /// Notes a declaration at file scope. Those that share text, as in `int a, b;`, become one.
  void add(Declaration declaration, std::size_t first, std::size_t last, bool has_body);
  /// Returns the declarations and the directives between them, in order.
  [[nodiscard]] std::vector<Declaration> finish() const;

 private:
  /// Returns the index of the first token that begins at or after `offset`.
  [[nodiscard]] std::size_t index_at(std::size_t offset) const;

  std::vector<Token> tokens_;
  std::vector<Declaration> directives_;
  std::vector<Declaration> declarations_;
};

}  // namespace emifuzz::mutators::c
