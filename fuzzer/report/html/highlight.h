#pragma once

#include <string>
#include <string_view>
#include <unordered_set>

#include "oracles/system.h"

namespace emifuzz::fuzzer::report {

/// Turns code into HTML, with comments as `<i>`, keywords as `<b>` and literals as `<u>`.
class Highlighter {
 public:
  explicit Highlighter(const oracles::Syntax& syntax);

  [[nodiscard]] std::string html(std::string_view code) const;

 private:
  struct Token {
    std::size_t length;
    /// The HTML element that marks the token, or 0 for plain text.
    char tag;
  };

  [[nodiscard]] Token first_token(std::string_view code) const;

  oracles::Syntax syntax_;
  std::unordered_set<std::string_view> keywords_;
};

}  // namespace emifuzz::fuzzer::report
