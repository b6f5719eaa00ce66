#include "mutators/emphasis.h"

#include <tuple>

#include <llvm/ADT/StringRef.h>

namespace emifuzz::mutators {

std::string Emphasis::to_text() const {
  std::string text;
  for (const auto& [name, percent] : percents_) text += std::to_string(percent) + ' ' + name + '\n';
  return text;
}

Emphasis Emphasis::from_text(std::string_view text) {
  Emphasis emphasis;
  for (llvm::StringRef line, rest = text; !rest.empty();) {
    std::tie(line, rest) = rest.split('\n');
    const auto [number, name] = line.split(' ');
    if (int percent = 0; !number.getAsInteger(10, percent) && percent > 0) emphasis.set(name.str(), percent);
  }
  return emphasis;
}

}  // namespace emifuzz::mutators
