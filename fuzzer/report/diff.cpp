#include <algorithm>
#include <span>
#include <vector>

#include <fmt/format.h>

#include "fuzzer/report/words.h"

namespace emifuzz::fuzzer::report {
namespace {

using Lines = std::span<const std::string_view>;

constexpr std::ptrdiff_t kContextLines = 3;
/// Past this many pairs of lines, no common ones are looked for.
constexpr std::size_t kMaxPairs = std::size_t{1} << 24;

struct Edit {
  char sign;
  std::string_view line;
};

/// Aligns two texts by their longest common subsequence of lines.
std::vector<Edit> align(Lines before, Lines after) {
  std::vector<Edit> edits;
  std::size_t left = 0;
  std::size_t right = 0;
  if (before.size() * after.size() <= kMaxPairs) {
    std::vector common(before.size() + 1, std::vector<unsigned>(after.size() + 1));
    for (std::size_t i = before.size(); i-- > 0;)
      for (std::size_t j = after.size(); j-- > 0;)
        common[i][j] =
            before[i] == after[j] ? common[i + 1][j + 1] + 1 : std::max(common[i + 1][j], common[i][j + 1]);
    while (left < before.size() && right < after.size()) {
      if (before[left] == after[right]) {
        edits.push_back({' ', before[left++]});
        ++right;
      } else if (common[left + 1][right] >= common[left][right + 1]) {
        edits.push_back({'-', before[left++]});
      } else {
        edits.push_back({'+', after[right++]});
      }
    }
  }
  while (left < before.size()) edits.push_back({'-', before[left++]});
  while (right < after.size()) edits.push_back({'+', after[right++]});
  return edits;
}

}  // namespace

std::string diff(std::string_view before, std::string_view after) {
  const std::vector<Edit> edits = align(lines_of(before), lines_of(after));
  std::string text;
  bool cutting = false;
  for (auto edit = edits.begin(); edit != edits.end(); ++edit) {
    const bool near_change = std::any_of(edit - std::min(kContextLines, edit - edits.begin()),
                                         edit + std::min(kContextLines + 1, edits.end() - edit),
                                         [](const Edit& other) { return other.sign != ' '; });
    if (near_change) {
      text += fmt::format("{} {}\n", edit->sign, edit->line);
    } else if (!cutting) {
      text += "  ...\n";
    }
    cutting = !near_change;
  }
  return text;
}

}  // namespace emifuzz::fuzzer::report
