#include "mutators/diversity.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include <llvm/ADT/StringExtras.h>

namespace emifuzz::mutators {
namespace {

constexpr std::size_t kRemembered = 64;

bool is_in_word(char letter) { return llvm::isAlnum(letter) || letter == '_'; }

}  // namespace

Diversity::Sketch Diversity::sketch_of(std::string_view text) {
  Sketch sketch;
  std::uint32_t previous = 0;
  for (std::size_t at = 0; at < text.size();) {
    const char first = text[at++];
    if (llvm::isSpace(first)) continue;
    std::uint32_t token = llvm::isDigit(first) ? '0' : static_cast<unsigned char>(first);
    // What follows a digit or an underscore only tells one name from another of its sort.
    for (bool counts = llvm::isAlpha(first); is_in_word(first) && at < text.size() && is_in_word(text[at]);
         ++at) {
      counts = counts && llvm::isAlpha(text[at]);
      if (counts) token = token * 131 + static_cast<unsigned char>(text[at]);
    }
    sketch.set(((previous * 0x9e3779b1U + token) * 0x85ebca6bU >> 16) % sketch.size());
    previous = token;
  }
  return sketch;
}

double Diversity::distance(const Sketch& left, const Sketch& right) {
  return static_cast<double>((left ^ right).count()) /
         static_cast<double>(std::max<std::size_t>((left | right).count(), 1));
}

double Diversity::distance(std::string_view left, std::string_view right) {
  return distance(sketch_of(left), sketch_of(right));
}

std::string Diversity::choose(int candidates, const std::function<std::string()>& draw) {
  std::string best;
  Sketch best_sketch;
  double farthest = -1;
  for (; candidates > 0; --candidates) {
    std::string text = draw();
    const Sketch sketch = sketch_of(text);
    double nearest = 1;
    for (const Sketch& other : recent_) nearest = std::min(nearest, distance(sketch, other));
    if (nearest <= farthest) continue;
    farthest = nearest;
    best = std::move(text);
    best_sketch = sketch;
  }
  if (recent_.size() == kRemembered) recent_.pop_front();
  recent_.push_back(best_sketch);
  return best;
}

}  // namespace emifuzz::mutators
