#pragma once

#include <cstddef>
#include <string>

#include "targets/process/sandbox.h"

namespace emifuzz::oracles::c {

using targets::process::Ending;

/// A `Behaviour` holds what a program did, as far as it is compared.
struct Behaviour {
  Ending ending = Ending::exited;
  int code = 0;
  std::string output;

  static Behaviour of(targets::process::Result result);
  bool operator==(const Behaviour&) const = default;
  [[nodiscard]] bool exited() const { return ending == Ending::exited; }
  /// Appends the next run to this behaviour of the first `runs`. Nothing follows a run that does not exit.
  [[nodiscard]] Behaviour then(std::size_t runs, Behaviour next) const;
  /// Shows the output, then the ending unless that was status 0. A hash stands for the end of a long output,
  /// so two behaviours that differ are never described alike.
  [[nodiscard]] std::string describe() const;
};

}  // namespace emifuzz::oracles::c
