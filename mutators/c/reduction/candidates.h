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

enum class Cuts : std::uint8_t {
  /// Any, for a whole program in one file.
  all,
  /// Those, and many definitions at once, for a file that is only compiled.
  all_without_main,
  /// Statements and expressions only. Another file relies on the types, and no sanitizer would tell.
  in_bodies,
  /// By brackets alone. The program needs nothing but its text.
  chunks,
};

/// The smaller files that are one cut away from a file.
class Candidates {
 public:
  /// With `kept`, each cut also takes the declarations that those functions and variables then no longer
  /// need. They must be sorted.
  Candidates(const Program& program, Cuts cuts, const std::optional<std::vector<std::string>>& kept);

  /// The greatest gain first.
  [[nodiscard]] std::vector<Candidate> propose(const Profile& profile) const;
  [[nodiscard]] std::string apply(const Cut& cut) const;
  /// The text that a cut changes, with the declarations that go with it. The ranges are in order.
  [[nodiscard]] std::vector<Range> ranges_of(const Cut& cut) const;

 private:
  [[nodiscard]] Cut with_sweep(Cut cut) const;
  [[nodiscard]] std::size_t weight_taken_by(Cut edits) const;
  [[nodiscard]] std::size_t gain_of(const Cut& cut) const;
  [[nodiscard]] std::uint64_t key_of(const Cut& cut) const;

  const Program* program_;
  Dependencies dependencies_;
  Cuts cuts_;
  /// The declarations of the names that are kept; unset if nothing is swept.
  std::optional<std::vector<std::size_t>> roots_;
  /// Of the tokens that begin before each offset.
  std::vector<std::size_t> weight_before_;
  /// Of what is not needed even now.
  std::size_t unneeded_weight_ = 0;
};

/// The share of the text in either list of ranges that is in both.
double likeness(const std::vector<Range>& first, const std::vector<Range>& second);

/// Both, unless they touch the same text.
std::optional<Cut> combine(const Cut& first, const Cut& second);

}  // namespace emifuzz::mutators::c
