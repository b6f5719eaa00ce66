#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "mutators/c/cutting/cut.h"
#include "oracles/c/setup.h"

namespace emifuzz::oracles::c {

/// `RealCode` holds the functions that have been cut out of the user's files so far. It cuts a few more files
/// for each suite, so a campaign on thousands of them starts at once.
class RealCode {
 public:
  /// The setup and the files must outlive it. It cuts files until one gives a function.
  RealCode(const Setup& setup, std::span<const Case> files, mutators::Random& random);

  [[nodiscard]] bool empty() const { return functions_.empty(); }

  struct Drawn {
    const lang::CutFunction* function;
    /// It has never been drawn before.
    bool is_new;
  };
  /// Returns up to `count` functions, some of them several times. They last until the next call.
  std::vector<Drawn> draw(std::size_t count, mutators::Random& random);

 private:
  void cut_more_files();

  const Setup& setup_;
  /// These are in random order, and the last is cut next.
  std::vector<const Case*> files_left_;
  std::vector<lang::CutFunction> functions_;
  /// The functions before this one have been drawn.
  std::size_t first_new_ = 0;
  std::set<std::uint64_t> seen_;
};

}  // namespace emifuzz::oracles::c
