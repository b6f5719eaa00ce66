#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "fuzzer/guidance/pool.h"

namespace emifuzz::fuzzer::guidance {

/// What libFuzzer drives.
struct Harness {
  /// The custom mutator: the next case, from the corpus entry that libFuzzer chose. It is never empty, and
  /// never longer than `max_bytes`. `other` is a second entry to cross it with, or empty.
  std::function<std::string(std::string_view entry, std::string_view other)> mutate;
  /// Runs that case and gives its features; none keep it out of the corpus.
  std::function<corpus::Features(std::string_view text)> test;
  std::size_t max_bytes = 0;
  std::uint64_t seed = 0;
};

/// Gives this process over to libFuzzer, with `pool` as its corpus. No case of the pool reaches `test`: their
/// features are known. It ends only when the harness ends the process.
[[noreturn]] void run_libfuzzer(const Harness& harness, const Pool& pool);

}  // namespace emifuzz::fuzzer::guidance
