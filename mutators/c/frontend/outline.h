#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "mutators/c/program.h"
#include "mutators/c/tokens.h"

namespace emifuzz::mutators::c {

/// Turns the token offsets that Clang reports into ranges of text that can be cut out whole.
class Outline {
 public:
  explicit Outline(const std::string& text);

  /// From the token at offset `first` through the one at `last`; empty if a directive lies between.
  [[nodiscard]] Range span(std::size_t first, std::size_t last) const;
  /// Empty if no semicolon follows.
  [[nodiscard]] Range with_semicolon(Range range) const;

  /// Notes a declaration at file scope. Those that share text, as in `int a, b;`, become one.
  void add(Declaration declaration, std::size_t first, std::size_t last, bool has_body);
  /// The declarations and the directives between them, in order.
  [[nodiscard]] std::vector<Declaration> finish() const;

 private:
  /// Of the first token that begins at or after `offset`.
  [[nodiscard]] std::size_t index_at(std::size_t offset) const;

  std::vector<Token> tokens_;
  std::vector<Declaration> directives_;
  std::vector<Declaration> declarations_;
};

}  // namespace emifuzz::mutators::c
