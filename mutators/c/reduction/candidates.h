#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "mutators/c/analysis/dependencies.h"
#include "mutators/c/reduction/cut.h"

namespace emifuzz::mutators::c {

/// Measures how much there is to read: the number of tokens, with `int` and short numbers counting less.
std::size_t weight_of(const std::string& text);

struct Candidate {
  Cut cut;
  /// The cut takes off this much weight, with the declarations that it leaves unused.
  std::size_t gain = 0;
  /// The key outlives changes to other statements, so a cut that failed need not be tried again at once.
  std::uint64_t key = 0;
};

enum class Cuts : std::uint8_t {
  /// Any cut may be made in a whole program in one file.
  all,
  /// A file that is only compiled may also lose many definitions at once.
  all_without_main,
  /// Only statements and expressions go. Another file relies on the types, and no sanitizer would tell.
  in_bodies,
  /// The cuts go by brackets alone, so the program needs nothing but its text.
  chunks,
};

/// `Candidates` proposes the smaller files that are one cut away from a file.
class Candidates {
 public:
  /// With `kept`, each cut also takes the declarations that those functions and variables then no longer
  /// need. They must be sorted.
  Candidates(const Program& program, Cuts cuts, const std::optional<std::vector<std::string>>& kept);

  /// The candidates with the greatest gain come first.
  [[nodiscard]] std::vector<Candidate> propose(const Profile& profile) const;
  [[nodiscard]] std::string apply(const Cut& cut) const;
  /// Returns the text that a cut changes, with the declarations that go with it. The ranges are in order.
  [[nodiscard]] std::vector<Range> ranges_of(const Cut& cut) const;

 private:
  [[nodiscard]] Cut with_sweep(Cut cut) const;
  [[nodiscard]] std::size_t weight_taken_by(Cut edits) const;
  [[nodiscard]] std::size_t gain_of(const Cut& cut) const;
  [[nodiscard]] std::uint64_t key_of(const Cut& cut) const;

  const Program& program_;
  Dependencies dependencies_;
  Cuts cuts_;
  /// These declarations define the names that are kept. If this is unset, nothing is swept.
  std::optional<std::vector<std::size_t>> roots_;
  /// For each offset, this is the weight of the tokens that begin before it.
  std::vector<std::size_t> weight_before_;
  /// This is the weight of what is not needed even now.
  std::size_t unneeded_weight_ = 0;
};

/// Returns the share of the text in either list of ranges that is in both.
double overlap_ratio(const std::vector<Range>& first, const std::vector<Range>& second);

/// Returns both cuts as one, unless they touch the same text.
std::optional<Cut> combine(const Cut& first, const Cut& second);

}  // namespace emifuzz::mutators::c
