#pragma once

#include <string>

#include "targets/cc/machine.h"
#include "targets/cc/sanitizers.h"

namespace emifuzz::targets::cc {

/// The path of Clang 19, whose built-in headers the front end needs too. Throws `Unavailable`.
std::string find_reference_compiler();

/// Makes Clang take what older compilers took. The sanitizers judge what such programs then do.
Words lenient_flags();

/// Clang 19 without optimisation, whose sanitized builds say what a program means.
class Reference {
 public:
  /// `dialect` makes it read C as the compiler under test does. Throws `Unavailable`.
  Reference(const Words& dialect, process::Sandbox& sandbox);

  /// The job links the probes' run-time support too, which this writes to the sandbox.
  [[nodiscard]] Job job(process::Sandbox& sandbox, Sanitizer sanitizer, const Words& waivers = {}) const;
  static process::Result run(process::Sandbox& sandbox, double cpu_seconds,
                             const Invocation& invocation = {});

  [[nodiscard]] const Compiler& compiler() const { return clang_; }

 private:
  Compiler clang_;
  Words flags_;
  std::string runtime_object_;
};

}  // namespace emifuzz::targets::cc
