#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "oracles/c/setup.h"
#include "targets/cc/tracer.h"

namespace emifuzz::oracles::c {

/// What a compiler made of a program.
struct Execution {
  cc::Build build;
  /// If it was built.
  Behaviour behaviour;
};

/// Is told the hash of the object code of a project's first source. If it says no, nothing is linked.
using WantsLink = std::function<bool(std::uint64_t code)>;

/// Where one thread compiles and runs. Only a project's first source is compiled each time; the objects of
/// the others are kept.
struct Workbench {
  const Setup& setup;
  Sandbox& sandbox;
  /// Of this sandbox, if the features are to be the compiler's blocks.
  cc::Tracer* tracer = nullptr;

  // These use the compiler under test.

  /// Heeds a second file within the first source, and `cc::kProfileUse` among the flags.
  [[nodiscard]] cc::Build build(const Project& project, const cc::Job& job,
                                const WantsLink& wants_link = {}) const;
  /// Runs the last build on each of the project's inputs.
  [[nodiscard]] Behaviour run(const Project& project, double cpu_seconds) const;
  [[nodiscard]] Execution execute(const Project& project, const cc::Job& job, double run_seconds) const;
  /// The hash of a source's object code; nothing if it does not compile.
  [[nodiscard]] std::optional<std::uint64_t> code_of(const lang::Source& source, const Words& flags) const;
  /// Counts the CPU time of whatever `work` runs as the target's.
  void as_target(const std::function<void()>& work) const;

  // These use any other.

  [[nodiscard]] cc::Build build_with(const cc::Compiler& compiler, const Project& project, cc::Job job) const;
  [[nodiscard]] cc::Build build_reference(const Project& project, cc::Sanitizer sanitizer,
                                          const Words& more_flags = {}) const;
  /// Runs such a build, which has no sanitizer's library in it.
  [[nodiscard]] Behaviour run_here(const Project& project, double cpu_seconds) const;
  /// The object code of a source, which is kept for the next time. Null if it does not compile.
  [[nodiscard]] std::shared_ptr<const std::string> object_by(const cc::Compiler& compiler,
                                                             const lang::Source& source,
                                                             const Words& flags) const;

  /// Has `start` make each of the project's runs, up to the first that does not exit. Each begins in a folder
  /// that holds the project's data and nothing else.
  [[nodiscard]] Behaviour run_each(
      const Project& project,
      const std::function<targets::process::Result(const cc::Invocation&)>& start) const;
};

/// One workbench for each job.
class Workbenches {
 public:
  Workbenches(const Workbench& first, unsigned jobs) : first_(first), spare_sandboxes_(jobs - 1) {}

  [[nodiscard]] const Workbench& first() const { return first_; }
  [[nodiscard]] std::size_t size() const { return spare_sandboxes_.size() + 1; }
  /// Calls `work` for each index below `count`, in as many threads as there are workbenches.
  void for_each(std::size_t count, const std::function<void(const Workbench&, std::size_t)>& work);

 private:
  Workbench first_;
  /// Each is made when it is first needed.
  std::vector<std::unique_ptr<Sandbox>> spare_sandboxes_;
};

}  // namespace emifuzz::oracles::c
