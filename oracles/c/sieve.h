#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "oracles/c/workbench.h"

namespace emifuzz::oracles::c {

/// Tells cheaply which of many programs probably still fail as a given one does. `check` has the last word.
class Sieve {
 public:
  Sieve(const Workbench& bench, const Failure& failure, const lang::Program& program);

  /// It compiles, and has no warning or hazard that the first program was free of. Gives its own names.
  [[nodiscard]] std::optional<std::vector<std::string>> admit(const std::string& text) const;

  /// For each text, whether it seems to fail. `bench` is the calling thread's.
  [[nodiscard]] std::vector<bool> sift(const Workbench& bench, const std::vector<std::string>& texts) const;

  /// If not, each program is compiled alone.
  [[nodiscard]] bool is_batched() const { return is_batched_; }

 private:
  [[nodiscard]] bool is_usable(const Behaviour& reference) const;
  [[nodiscard]] bool fails_alone(const Workbench& bench, const std::string& text,
                                 const Behaviour& reference) const;
  [[nodiscard]] std::vector<bool> sift_admitted(const Workbench& bench, const std::vector<std::string>& texts,
                                                const std::vector<std::string>& names) const;

  const Setup* setup_;
  Failure failure_;
  bool was_untidy_;
  std::size_t hazards_;
  /// What the reference makes of the first program; unset if that cannot share a file.
  std::optional<Behaviour> original_;
  double run_seconds_ = 2;
  bool is_batched_ = false;
  bool links_ = false;
};

}  // namespace emifuzz::oracles::c
