#pragma once

#include <string_view>
#include <vector>

namespace emifuzz::targets::cc {

/// An `InstructionSet` is an architecture with some of its extensions.
struct InstructionSet {
  std::string_view flags;
  /// A campaign draws it in proportion to this.
  int weight = 0;
  /// These C statements fail on an emulator or a board that lacks it. If there are none, no runner has it.
  std::string_view probe;
};

/// An `Architecture` holds what no probe can tell of a kind of machine. Its ABI comes from `Conventions`.
struct Architecture {
  /// This is the value of `--arch`.
  std::string_view name;
  std::string_view triple;
  /// This regular expression matches the first part of any triple of it, and the kernel's name for it.
  std::string_view processors;
  /// Debian's packages for it have this in their names.
  std::string_view debian_name;
  std::string_view emulator;
  /// These are values for the emulator's -cpu. The first that it knows is used.
  std::vector<std::string_view> emulated_processors;
  /// Without these flags its floating-point arithmetic would not be the reference's.
  std::string_view arithmetic_flags;
  /// Even its lowest instruction set has a fused multiply-add.
  bool always_fuses = true;
  /// An instruction set comes before those that include it, and a level before the named processors.
  std::vector<InstructionSet> instruction_sets;
  /// These flags choose among instructions, and enable none.
  std::vector<std::string_view> tunings;
};

const std::vector<Architecture>& architectures();

/// These return null if there is none.
const Architecture* architecture_named(std::string_view name);
const Architecture* architecture_of(std::string_view triple);

}  // namespace emifuzz::targets::cc
