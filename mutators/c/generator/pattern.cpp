#include "mutators/c/generator/pattern.h"

#include <array>
#include <cassert>
#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>

namespace emifuzz::mutators::c::generator {
namespace {

/// These are the binary operators with their precedence. Each comes before those that it begins with.
constexpr auto kPrecedences = std::to_array<std::pair<std::string_view, int>>({{"||", 1},
                                                                               {"&&", 2},
                                                                               {"|", 3},
                                                                               {"^", 4},
                                                                               {"&", 5},
                                                                               {"==", 6},
                                                                               {"!=", 6},
                                                                               {"<<", 8},
                                                                               {">>", 8},
                                                                               {"<=", 7},
                                                                               {">=", 7},
                                                                               {"<", 7},
                                                                               {">", 7},
                                                                               {"+", 9},
                                                                               {"-", 9},
                                                                               {"*", 10},
                                                                               {"/", 10},
                                                                               {"%", 10}});

struct PatternParser {
  bool accept(std::string_view token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }

  void expect(std::string_view token) {
    [[maybe_unused]] const bool is_there = accept(token);
    assert(is_there);
  }

  std::optional<Type> accept_cast() {
    const llvm::StringRef name = rest.take_while(llvm::isAlnum);
    if (name.empty() || !rest.drop_front(name.size()).starts_with(")")) return std::nullopt;
    rest = rest.drop_front(name.size() + 1);
    return name.size() == 1 ? letters.type(name[0])
                            : Type{std::stoi(name.drop_front().str()), name[0] == 'i'};
  }

  Term parenthesised() {
    Term inner = conditional();
    expect(")");
    return inner;
  }

  Term primary() {
    if (accept("-")) return arithmetic.unary("neg", primary());
    for (const char* name : {"~", "!"})
      if (accept(name)) return arithmetic.unary(name, primary());
    if (accept("(")) {
      const std::optional<Type> type = accept_cast();
      return type ? arithmetic.cast(*type, primary()) : parenthesised();
    }
    if (std::int64_t value = 0; !rest.consumeInteger(10, value)) return literal(value);
    const llvm::StringRef name = rest.take_while(llvm::isAlpha);
    assert(!name.empty());
    rest = rest.drop_front(name.size());
    return accept("(") ? arithmetic.builtin(name, parenthesised()) : letters.term(name[0]);
  }

  Term binary(int least) {
    for (Term left = primary();;) {
      rest = rest.ltrim();
      const auto* next = std::ranges::find_if(
          kPrecedences, [&](const auto& entry) { return rest.starts_with(entry.first); });
      if (next == kPrecedences.end() || next->second < least) return left;
      expect(next->first);
      left = arithmetic.binary(next->first, left, binary(next->second + 1));
    }
  }

  Term conditional() {
    Term condition = binary(1);
    if (!accept("?")) return condition;
    const Term yes = conditional();
    expect(":");
    return arithmetic.select(condition, yes, conditional());
  }

  llvm::StringRef rest;
  const Arithmetic& arithmetic;
  const PatternLetters& letters;
};

}  // namespace

Term instantiate(std::string_view pattern, const Arithmetic& arithmetic, const PatternLetters& letters) {
  PatternParser parser{pattern, arithmetic, letters};
  Term term = parser.conditional();
  assert(parser.rest.empty());
  return term;
}

}  // namespace emifuzz::mutators::c::generator
