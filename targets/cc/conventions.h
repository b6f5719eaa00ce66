#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "targets/cc/machine.h"

namespace emifuzz::targets::cc {

/// `Conventions` holds the choices that C leaves to an implementation, as a compiler makes them under one set
/// of flags. They come from a program that it built and that ran, so no wrapper or spelling of a flag hides
/// one.
struct Conventions {
  Build build;
  /// If the program was built and did not run to its end, this says what happened.
  std::string trouble;
  /// A key reads like "the size of an enum". A compiler without GNU C has fewer.
  std::map<std::string, std::string> values;
  /// These are the keys in the probe's order, which has a cause before its effects.
  std::vector<std::string> keys;

  static Conventions probe(const Compiler& compiler, const Words& flags, const Machine& machine,
                           process::Sandbox& sandbox);

  [[nodiscard]] bool are_known() const { return !values.empty(); }
  /// Returns them without those that follow from the size of a pointer or from the byte order.
  [[nodiscard]] Conventions without_layout() const;
  /// Returns the first key that both have, with different values.
  [[nodiscard]] std::optional<std::string> difference_from(const Conventions& other) const;
};

/// Returns the flags that give Clang the sign of `char`, the sizes and the packing that a compiler has under
/// `flags`. It only compiles, as the flags may be those of a stranger's case, of which nothing may run.
Words imitating_flags(const Compiler& compiler, const Words& flags, process::Sandbox& sandbox);

}  // namespace emifuzz::targets::cc
