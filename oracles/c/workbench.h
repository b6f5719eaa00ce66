#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mutators/c/frontend/parse.h"
#include "mutators/c/mutator.h"
#include "oracles/system.h"
#include "targets/cc/reference.h"

namespace emifuzz::oracles::c {

namespace cc = targets::cc;
namespace lang = mutators::c;
using targets::process::Sandbox;
using targets::process::Words;

/// The relation between a program and the reference; the others bear the names of mutators.
inline constexpr std::string_view kReferenceRelation = "reference";

/// The compilers and the user's choices. Threads may share it.
struct Setup {
  /// Throws `targets::Unavailable`.
  Setup(const DomainOptions& options, Sandbox& sandbox);

  [[nodiscard]] lang::Parsed parse(std::string text) const;

  cc::Compiler compiler;
  std::vector<Words> flag_sets;
  cc::Reference reference;
  std::vector<const lang::Mutator*> mutators;
  bool judges_source = true;
};

/// What a program did, as far as it is compared.
struct Behaviour {
  targets::process::Ending ending = targets::process::Ending::exited;
  int code = 0;
  std::string output;

  static Behaviour of(targets::process::Result result);
  bool operator==(const Behaviour&) const = default;
  [[nodiscard]] bool exited() const { return ending == targets::process::Ending::exited; }
  /// The output, then how it ended unless that was with status 0.
  [[nodiscard]] std::string describe() const;
};

/// What the compiler under test made of a program.
struct Trial {
  cc::Build build;
  /// If it was built.
  Behaviour behaviour;
};

/// Where one thread compiles and runs.
struct Workbench {
  const Setup& setup;
  Sandbox& sandbox;

  [[nodiscard]] cc::Build compile(std::string_view text, const cc::Job& job) const;
  [[nodiscard]] Trial attempt(std::string_view text, const cc::Job& job, double run_seconds) const;
};

}  // namespace emifuzz::oracles::c
