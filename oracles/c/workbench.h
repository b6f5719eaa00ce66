#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mutators/c/frontend/parse.h"
#include "mutators/c/mutator.h"
#include "mutators/c/runs.h"
#include "oracles/configurations.h"
#include "oracles/system.h"
#include "targets/cc/abi.h"
#include "targets/cc/reference.h"
#include "targets/cc/tracer.h"

namespace emifuzz::oracles::c {

namespace cc = targets::cc;
namespace lang = mutators::c;
using targets::process::Sandbox;
using targets::process::Words;

/// The relation between a program and the reference; the others bear the names of mutators.
inline constexpr std::string_view kReferenceRelation = "reference";
/// The relation between a program and its profile-guided build.
inline constexpr std::string_view kProfileRelation = "profile-guided";

/// The compilers and the user's choices. Threads may share it.
struct Setup {
  /// Throws `targets::Unavailable`.
  Setup(const DomainOptions& options, Sandbox& sandbox);

  [[nodiscard]] lang::Parsed parse(std::string text) const;

  cc::Compiler compiler;
  std::vector<Words> flag_sets;
  cc::Abi abi;
  cc::Reference reference;
  std::vector<lang::Run> runs;
  std::vector<const lang::Mutator*> mutators;
  unsigned depth;
  bool judges_source = true;
  bool judges_profile = true;
  bool judges_time = false;
  /// With these, `flag_sets` are their rows.
  std::optional<Configurations> configurations;
  Steering steering;

 private:
  void use_configurations(const DomainOptions& options, Sandbox& sandbox);
};

/// What a program did, as far as it is compared.
struct Behaviour {
  targets::process::Ending ending = targets::process::Ending::exited;
  int code = 0;
  std::string output;

  static Behaviour of(targets::process::Result result);
  /// Of all the runs that a program states, up to the first that does not exit.
  static Behaviour of(const std::string& program,
                      const std::function<targets::process::Result(const lang::Run&)>& run);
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
  /// Of this sandbox, if the features are to be the compiler's blocks.
  cc::Tracer* tracer = nullptr;

  /// Heeds a second file within the text, and `cc::kProfileUse` among the flags.
  [[nodiscard]] cc::Build compile(const std::string& text, const cc::Job& job) const;
  [[nodiscard]] Trial attempt(const std::string& text, const cc::Job& job, double run_seconds) const;
  /// Runs the last build, which `builder` made, on the inputs that `text` states. `piece` is for a bundle.
  [[nodiscard]] Behaviour observe(const cc::Compiler& builder, const std::string& text, double run_seconds,
                                  std::optional<std::size_t> piece = std::nullopt) const;
};

}  // namespace emifuzz::oracles::c
