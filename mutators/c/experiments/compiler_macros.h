#pragma once

#include <map>
#include <set>
#include <string>

/// Finds out what a compiler's preprocessor makes of a text, and writes that into the text. Any other
/// compiler then reads the same program.
namespace emifuzz::mutators::c {

struct PreprocessorChoices {
  /// The branches of conditionals that it takes, numbered in the order of the text.
  std::set<std::size_t> branches;
  /// The values of the predefined macros that the text uses.
  std::map<std::string, std::string> macros;

  bool operator==(const PreprocessorChoices&) const = default;
};

/// Whether the text has any conditional, or uses a predefined macro.
bool leaves_choices(const std::string& text);

/// A text whose preprocessed form tells the choices.
std::string with_questions(const std::string& text);
PreprocessorChoices read_choices(const std::string& preprocessed);

/// Every line keeps its number.
std::string with_choices(const std::string& text, const PreprocessorChoices& choices);

}  // namespace emifuzz::mutators::c
