#pragma once

#include <mutex>
#include <optional>
#include <set>

#include "targets/cc/conventions.h"

namespace emifuzz::oracles::c {

/// A `FlagProbe` tries each set of flags once, before any verdict rests on it. Threads may share it.
class FlagProbe {
 public:
  using Words = targets::process::Words;
  using Sandbox = targets::process::Sandbox;

  FlagProbe(const targets::cc::Compiler& compiler, const targets::cc::Machine& machine)
      : compiler_(compiler), machine_(machine) {}

  /// Returns the flags that give Clang the conventions of the compiler under `flags`, as far as it has any.
  Words flags_to_imitate(const Words& flags, Sandbox& sandbox);

  /// Throws `Unavailable` unless the compiler accepts the flags.
  void require_builds(const Words& flags, Sandbox& sandbox);
  /// Throws `Unavailable`, which names the flag at fault, unless a program builds and runs under `flags`,
  /// with the conventions that `clang` has under `dialect`. A fault of the machine is a `std::runtime_error`.
  void require_comparable(Words flags, const targets::cc::Compiler& clang, const Words& dialect,
                          Sandbox& sandbox);

 private:
  [[nodiscard]] std::string option_at_fault(const Words& flags, const std::string& key, Sandbox& sandbox);
  void probe_reference(const targets::cc::Compiler& clang, const Words& dialect, Sandbox& sandbox);
  [[noreturn]] void refuse_build(const Words& flags, const targets::cc::Build& build) const;
  [[noreturn]] void refuse_run(const Words& flags, const std::string& trouble) const;

  const targets::cc::Compiler& compiler_;
  const targets::cc::Machine& machine_;
  std::mutex mutex_;
  /// On a machine with another layout, these are the conventions of the reference's build for that machine.
  std::optional<targets::cc::Conventions> of_reference_;
  /// The reference has the conventions of this set of flags.
  Words imitated_;
  std::set<Words> building_;
  std::set<Words> comparable_;
};

}  // namespace emifuzz::oracles::c
