#include "fuzzer/guidance/search.h"

#include <algorithm>
#include <array>

#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>

#include "corpus/errors.h"
#include "fuzzer/report/words.h"

namespace emifuzz::fuzzer::guidance {
namespace {

struct Part {
  std::string_view name;
  bool Search::* is_on;
};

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
    const auto* part = std::ranges::find(kParts, name, &Part::name);
    if (part == kParts.end())
      throw corpus::BadInput(
          fmt::format("--search has no part '{}'{}; it takes blind, or some of {}", name,
                      report::suggestion(name, targets::process::concatenate(parts(), {"blind"})),
                      fmt::join(parts(), ",")));
    search.*part->is_on = true;
  }
  if ((search.crossover || search.uniform) && !search.feedback)
    throw corpus::BadInput(
        fmt::format("--search {} needs feedback too", search.crossover ? "crossover" : "uniform"));
  return search;
}

std::vector<std::string> Search::parts() {
  std::vector<std::string> names;
  for (const Part& part : kParts) names.emplace_back(part.name);
  return names;
}

std::vector<std::string> Search::names() const {
  std::vector<std::string> names;
  for (const auto& [name, is_on] : kParts)
    if (this->*is_on) names.emplace_back(name);
  return names;
}

}  // namespace emifuzz::fuzzer::guidance
