#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "fuzzer/guidance/stored_corpus.h"

/// A schedule chooses which cases of the corpus are mutated. It runs until the harness ends the process.
namespace emifuzz::fuzzer::guidance {

struct Harness {
  /// Returns a mutant of `parent`, crossed with `partner` unless that is empty. The mutant is never empty,
  /// and never longer than `max_bytes`. While the corpus is empty, a blank line stands in for its cases.
  std::function<std::string(std::string_view parent, std::string_view partner)> mutate;
  /// Checks the mutant, offers it to the corpus, and returns all its features, whether they are new or not.
  std::function<corpus::Features(std::string_view mutant)> test;
  /// If set, half of the mutants have a partner.
  bool crosses = false;
  std::size_t max_bytes = 0;
  std::uint64_t seed = 0;
};

/// Lets libFuzzer choose. Its entropic schedule favours the parents whose mutants reach many different rare
/// features.
[[noreturn]] void run_libfuzzer(const Harness& harness, WorkerCorpus& corpus);
/// Gives every case the same chance, as a baseline for libFuzzer.
[[noreturn]] void run_uniform(const Harness& harness, WorkerCorpus& corpus);

}  // namespace emifuzz::fuzzer::guidance
