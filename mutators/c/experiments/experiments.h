#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "mutators/c/step.h"

/// These rewrites fix one thing that the language leaves open, to see whether a result depends on it.
namespace emifuzz::mutators::c {

struct PreprocessorChoices {
  /// The compiler takes these branches of conditionals, which are numbered in the order of the text.
  std::set<std::size_t> branches;
  /// The compiler gives these values to the predefined macros that the text uses.
  std::map<std::string, std::string> macros;

  bool operator==(const PreprocessorChoices&) const = default;
};

/// Tells whether the text has any conditional, or uses a predefined macro.
bool leaves_choices(const std::string& text);

/// Returns a text whose preprocessed form tells `read_choices` what a compiler chose.
std::string with_questions(const std::string& text);
PreprocessorChoices read_choices(const std::string& preprocessed);

/// Writes the choices into the text, so that any compiler reads the same program. Lines keep their numbers.
std::string with_choices(const std::string& text, const PreprocessorChoices& choices);

enum class Order : std::uint8_t { left_to_right, right_to_left };

/// An `OrderStep` is a step that makes an expression evaluate its operands in one order.
struct OrderStep {
  Step step;
  /// The program has this fault if the step changes its result.
  Hazard hazard;
};

/// Returns a step for each expression whose operands may interfere. The steps need GNU C, and cannot reach
/// into macros, so the program should be preprocessed.
std::vector<OrderStep> force_order(const Program& program, Order order);

/// Returns steps, in GNU C, that cut results such as `strcmp`'s down to what the library guarantees.
std::vector<Step> keep_to_guarantees(const Program& program);

/// A pointer to an object that no longer exists has no fixed value, but ASan objects only to a use of the
/// object. Returns steps, for a build with ASan, that read through such a pointer where it is returned,
/// compared or subtracted. They also make each such operand a variable, as ASan checks no pair with a
/// constant.
std::vector<Step> read_dangling_pointers(const Program& program);

}  // namespace emifuzz::mutators::c
