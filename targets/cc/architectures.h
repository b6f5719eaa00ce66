#pragma once

#include <bit>
#include <cstddef>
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

/// An `EmulatedProcessor` is a value for the emulator's -cpu.
struct EmulatedProcessor {
  std::string_view name;
  /// The emulator has it from this major release on.
  int first_release = 0;
};

/// An `Architecture` holds what must be known of a kind of machine before anything is built for it.
struct Architecture {
  /// This is the value of `--arch`.
  std::string_view name;
  std::string_view triple;
  /// This regular expression matches the first part of any triple of it, and the kernel's name for it.
  std::string_view processors;
  /// Debian's packages for it have this in their names.
  std::string_view debian_name;
  std::string_view emulator;
  /// The first that the emulator has is used. Every release has the last.
  std::vector<EmulatedProcessor> emulated_processors = {{"max"}};
  std::size_t pointer_bytes = 8;
  std::endian byte_order = std::endian::little;
  bool has_signed_char = false;
  /// Without these flags its floating-point arithmetic would not be the reference's.
  std::string_view arithmetic_flags;
  /// Even its lowest instruction set has a fused multiply-add.
  bool always_fuses = true;
  /// An instruction set comes before those that include it, and a level before the processors that have it.
  std::vector<InstructionSet> instruction_sets;
  /// These flags choose among instructions, and enable none.
  std::vector<std::string_view> tunings;

  /// Tells whether its pointers and longs have another size than ours, or its bytes another order.
  [[nodiscard]] bool has_other_layout() const {
    return pointer_bytes != sizeof(void*) || byte_order != std::endian::native;
  }
};

const std::vector<Architecture>& architectures();

/// These return null if there is none.
const Architecture* architecture_named(std::string_view name);
const Architecture* architecture_of(std::string_view triple);
const Architecture* host_architecture();

/// Tells whether the flag is in an instruction set or a tuning of some architecture.
bool is_listed_flag(std::string_view flag);

}  // namespace emifuzz::targets::cc
