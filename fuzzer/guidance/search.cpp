#include "fuzzer/guidance/search.h"

#include <algorithm>
#include <array>
#include <ranges>

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "corpus/errors.h"

namespace emifuzz::fuzzer::guidance {
namespace {

using Part = std::pair<std::string_view, bool Search::*>;

constexpr std::array<Part, 6> kParts = {{{"feedback", &Search::feedback},
                                         {"crossover", &Search::crossover},
                                         {"diversity", &Search::diversity},
                                         {"yield", &Search::yield},
                                         {"fresh", &Search::fresh},
                                         {"uniform", &Search::uniform}}};

}  // namespace

Search Search::named(std::string_view names) {
  Search search;
  if (names == "blind") return search;
  for (const std::string_view name : llvm::split(names, ',')) {
    const auto* part = std::ranges::find(kParts, name, &Part::first);
    if (part == kParts.end())
      throw corpus::BadInput(fmt::format("--search has no part '{}'; it takes blind, or some of {}", name,
                                         fmt::join(std::views::keys(kParts), ",")));
    search.*part->second = true;
  }
  if ((search.crossover || search.uniform) && !search.feedback)
    throw corpus::BadInput(
        fmt::format("--search {} needs feedback too", search.crossover ? "crossover" : "uniform"));
  return search;
}

std::vector<std::string> Search::names() const {
  std::vector<std::string> names;
  for (const auto& [name, is_on] : kParts)
    if (this->*is_on) names.emplace_back(name);
  return names;
}

}  // namespace emifuzz::fuzzer::guidance
