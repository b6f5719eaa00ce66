#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string_view>
#include <vector>

#include "mutators/config/model.h"
#include "mutators/random.h"
#include "oracles/options.h"
#include "targets/cc/machine.h"

namespace emifuzz::oracles::c {

/// A `FlagChoice` chooses the flags where the user has not. It gives only those that the compiler accepts and
/// the machine can run, and asks about each once, when it is first wanted. Threads may share it.
class FlagChoice {
 public:
  using Words = targets::process::Words;
  using Sandbox = targets::process::Sandbox;

  /// The options give the model. If no programs are run, the machine need not have their instructions.
  FlagChoice(const targets::cc::Compiler& compiler, const targets::cc::Machine& machine,
             const DomainOptions& options, bool runs_programs);

  /// Returns the sets for one case of a campaign. The first two vectorise, with a drawn instruction set.
  std::vector<Words> draw(std::uint64_t seed, Sandbox& sandbox);
  /// Returns the sets that a check of a user's file takes besides the plain levels. They are always the same.
  std::vector<Words> strong_sets(Sandbox& sandbox);
  /// Returns the same flags with each instruction set that comes before theirs, the lowest first.
  std::vector<Words> with_lower_instruction_sets(const Words& flags, Sandbox& sandbox);

 private:
  struct Recipe;

  Words draw_set(const Recipe& recipe, mutators::Random& random, Sandbox& sandbox);
  Words draw_instruction_set(mutators::Random& random, Sandbox& sandbox);
  Words draw_options(mutators::Random& random, Sandbox& sandbox);
  /// Returns the words of `flags`, or none if the compiler does not accept them.
  Words if_accepted(std::string_view flags, Sandbox& sandbox);
  bool is_usable(const targets::cc::InstructionSet& set, Sandbox& sandbox);
  /// Forbids fused multiply-add where the machine may have it, since the reference rounds each step.
  [[nodiscard]] Words without_contraction(Words flags) const;

  const targets::cc::Compiler& compiler_;
  const targets::cc::Machine& machine_;
  bool runs_programs_;
  /// This is null if the machine is not known, or if the compiler's command has chosen its instructions.
  const targets::cc::Architecture* architecture_;
  mutators::config::Model model_;
  std::mutex mutex_;
  std::map<std::string_view, bool> is_accepted_;
  std::map<std::string_view, bool> is_present_;
};

}  // namespace emifuzz::oracles::c
