#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "mutators/c/analysis/dependencies.h"
#include "mutators/c/reduction/cut.h"

namespace emifuzz::mutators::c {

/// How much there is to read: mostly the number of tokens, with `int` and short numbers counting less.
std::size_t weight_of(const std::string& text);

struct Candidate {
  Cut cut;
  /// The weight that it takes off, with the declarations that it leaves unused.
  std::size_t gain = 0;
  /// Stays the same while other statements change, so a cut that failed need not be tried again at once.
  std::uint64_t key = 0;
};

/// The smaller programs that are one cut away from a whole program.
class Candidates {
 public:
  /// With `sweeps`, each cut also takes the declarations that `main` then no longer needs.
  Candidates(const Program& program, bool sweeps);

  /// The greatest gain first.
  [[nodiscard]] std::vector<Candidate> propose(const Profile& profile) const;
  [[nodiscard]] std::string apply(const Cut& cut) const;

 private:
  [[nodiscard]] Cut with_sweep(Cut cut) const;
  [[nodiscard]] std::size_t gain_of(const Cut& cut) const;
  [[nodiscard]] std::uint64_t key_of(const Cut& cut) const;

  const Program* program_;
  Dependencies dependencies_;
  /// `kNone` without sweeps.
  std::size_t main_;
  /// Of the tokens that begin before each offset.
  std::vector<std::size_t> weight_before_;
};

/// Both, unless they touch the same text.
std::optional<Cut> combine(const Cut& first, const Cut& second);

}  // namespace emifuzz::mutators::c
