#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "targets/cc/compiler.h"

namespace emifuzz::targets::cc {

enum class Sanitizer : std::uint8_t {
  /// UBSan without its library: undefined behaviour calls `__emi_trap`. By far the cheapest.
  trap,
  address_and_undefined,
  memory,
};

struct Objection {
  int line = 0;
  std::string cause;
};

/// Clang 19 without optimisation, whose sanitized builds say what a program means.
class Reference {
 public:
  /// `flags` are those of the compiler under test; the ones that change a program's meaning are taken over.
  /// Throws `Unavailable`.
  Reference(const Words& flags, process::Sandbox& sandbox);

  /// Links the probes' run-time support too.
  Build build(process::Sandbox& sandbox, Sanitizer sanitizer, const Words& more_inputs = {}) const;
  static process::Result run(process::Sandbox& sandbox, double cpu_seconds, const Words& arguments = {},
                             std::string_view input = "");
  /// What a sanitizer found in a run, if anything.
  static std::optional<Objection> objection_in(const process::Result& result);

  /// `text` with its macros expanded; nothing if that fails.
  std::optional<std::string> preprocess(process::Sandbox& sandbox, std::string_view text) const;

  [[nodiscard]] const Compiler& compiler() const { return clang_; }
  /// For any tool that has to read a program as the reference does.
  [[nodiscard]] const Words& language_flags() const { return language_flags_; }

 private:
  Compiler clang_;
  Words language_flags_;
  Words link_flags_;
  std::string runtime_object_;
};

/// Those among `flags` that change what a program means, such as -D, -std and -funsigned-char.
Words meaning_of(const Words& flags);

}  // namespace emifuzz::targets::cc
