#include "oracles/c/open_target.h"

#include <utility>

#include <fmt/ranges.h>

#include "oracles/c/setup.h"
#include "targets/cc/cross.h"

namespace emifuzz::oracles::c {
namespace {

void require_packages(const ProgramOptions& options, const cc::Compiler& compiler) {
  const cc::Architecture& architecture = *options.architecture;
  Words missing = options.runner.empty() ? cc::missing_emulator(architecture) : Words{};
  // A cross GCC brings its own libraries, but on such a machine the reference must build too.
  if (compiler.family() == cc::Family::clang || architecture.has_other_layout())
    missing = concatenate(std::move(missing), cc::missing_libraries(architecture));
  if (!missing.empty())
    throw Unavailable(fmt::format("--arch {} needs packages that are missing; install {}", architecture.name,
                                  fmt::join(missing, " ")));
}

}  // namespace

cc::Compiler open_compiler(const ProgramOptions& options, Sandbox& sandbox) {
  cc::Compiler compiler(options.compiler.empty() ? "cc" : options.compiler, sandbox);
  const cc::Architecture* wanted = options.architecture;
  if (wanted == nullptr ||
      (wanted == cc::host_architecture() && wanted == cc::architecture_of(compiler.triple())))
    return compiler;
  return cc::compiler_for(*wanted, compiler, sandbox);
}

cc::Machine open_machine(const ProgramOptions& options, const cc::Compiler& compiler, const Words& flags,
                         Sandbox& sandbox) {
  cc::Machine machine = cc::Machine::of(compiler, flags, options.runner);
  if (options.architecture == nullptr || options.architecture == cc::host_architecture() ||
      options.is_compile_only)
    return machine;
  require_packages(options, compiler);
  if (machine.runner.empty()) {
    cc::Emulator emulator = cc::find_emulator(*options.architecture, sandbox);
    machine.runner = std::move(emulator.command);
    machine.emulator = std::move(emulator.banner);
  }
  return machine;
}

}  // namespace emifuzz::oracles::c
