#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "mutators/c/suite.h"

/// The harness is the `main` of a suite. It lies in files of its own and reads the inputs at run time, so the
/// code under test holds no call at all, and in particular none with undefined behaviour.
namespace emifuzz::mutators::c {

enum class HarnessKind : std::uint8_t {
  for_reference,
  /// Pieces may be missing at link time, which takes GNU C.
  weak,
  plain,
};

/// Returns the file with `main`. It is the same for every suite, so it need be compiled only once.
std::string harness_runtime();

/// Returns the file that tells the runtime of the pieces. `pieces[i]` is the unit of which piece number i is
/// a copy or a variant, or null if that piece is left out.
std::string harness_table(const Program& program, const std::vector<const Unit*>& pieces, HarnessKind kind);

/// Appends the calls of one piece to the harness's standard input.
void append_calls(std::size_t piece, const std::vector<Input>& inputs, std::string& calls);

/// A `CallRecord` holds what the harness writes for each call.
struct CallRecord {
  /// This is zero if the call met undefined behaviour, crashed or ran too long.
  std::uint64_t returned;
  /// The digest covers the return value and the state.
  std::uint64_t digest;
  /// In a build by the reference, bit `i % 64` is set if probe `i` fired.
  std::uint64_t covered;
};

std::vector<CallRecord> read_records(std::string_view output);

}  // namespace emifuzz::mutators::c
