#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "mutators/random.h"

namespace emifuzz::mutators::c {

/// Writes integer expressions from a small palette of operators and constants, drawn once. Optimisers look
/// for parts that repeat or nearly repeat, which a broad distribution hardly ever gives them.
class Terms {
 public:
  explicit Terms(Random& random);

  /// Narrows the palette to some of these. Besides C's binary operators there are "neg", "~", "!", "?:",
  /// "min", "max", "abs" and "cast".
  void use_operators(std::vector<std::string_view> choices);
  void use_constants(const std::vector<std::int64_t>& constants) { constants_ = constants; }
  /// Any expression without side effects will do.
  void add_variable(std::string name);
  void remove_variable(std::string_view name);
  [[nodiscard]] Terms without_variables() const;

  /// Prefers a variable that nothing has used yet, and then a recent one. There must be one.
  std::string variable();
  std::string constant();
  std::string operand();
  std::string other_than(const std::string& text);
  std::string shift_count();
  std::string comparison();
  std::string type();
  std::string any_type();

  /// The result is never a constant. Like that of `condition`, it is one token or in parentheses.
  std::string expression(int depth);
  std::string condition(int depth = 1);
  /// Returns the head of an `if` with this chance, and else an empty string.
  std::string guard(int chance) { return random_->percent(chance) ? "if " + condition(0) + " " : ""; }
  /// Returns the text with one variable, constant or operator exchanged.
  std::string near_copy(const std::string& text);

 private:
  std::string operation(std::string_view name, int depth);
  std::string second_operand(const std::string& first, int depth);
  std::string positive_constant();

  Random* random_;
  /// Patterns want all their operands to be constants, or none; an even mix seldom gives either.
  int constant_chance_;
  std::vector<std::string_view> operators_;
  std::vector<std::string_view> types_;
  std::vector<std::int64_t> constants_;
  std::vector<std::string> variables_;
  std::vector<std::string> unused_;
  std::vector<std::string> recent_;
  std::vector<std::string> conditions_;
};

/// Returns a binary operator that takes the same operands as `name`; `name` itself if there is none.
std::string_view sibling_operator(std::string_view name, Random& random);

/// Returns the width in bits of a type that `Terms` names.
int width_of(std::string_view type);

}  // namespace emifuzz::mutators::c
