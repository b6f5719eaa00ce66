#include "targets/cc/machine.h"

#include <sys/utsname.h>

#include <algorithm>
#include <bit>
#include <filesystem>

#include <fmt/core.h>

#include "targets/unavailable.h"

namespace emifuzz::targets::cc {
namespace {

using process::concatenate;

constexpr std::string_view kInputFile = "input.bin";
/// An emulator is this much slower, and takes time to start.
constexpr double kRunnerSlowdown = 20;
constexpr double kRunnerStartSeconds = 1;

constexpr std::string_view kAbiProbe = R"c(int printf(const char *, ...);
int main(void) {
  int one = 1;
  printf("%d-bit int, %d-bit long, %d-bit pointers, %s-endian", (int)sizeof(int) * 8, (int)sizeof(long) * 8,
         (int)sizeof(void *) * 8, *(char *)&one ? "little" : "big");
  return 0;
}
)c";

}  // namespace

process::Command program_command(process::Sandbox& sandbox, const Invocation& invocation) {
  if (!invocation.input.empty()) sandbox.write(kInputFile, invocation.input);
  // The path is relative, so that the program sees the same `argv[0]` in every sandbox.
  const std::filesystem::path way_up = std::filesystem::path(".").lexically_relative(invocation.folder);
  return {.arguments = concatenate({way_up / kProgramFile}, invocation.arguments),
          .input_file = std::string(invocation.input.empty() ? "" : kInputFile),
          .is_jailed = true,
          .folder = invocation.folder};
}

Machine Machine::of(const Compiler& compiler, const Words& flags, std::string_view runner) {
  utsname host{};
  uname(&host);
  const auto changes_width = [](const std::string& flag) { return flag == "-m32" || flag == "-mx32"; };
  const std::string& triple = compiler.triple();
  return {.triple = triple,
          .runner = runner.empty() ? Words{} : locate(runner, "runner"),
          .is_foreign = !runner.empty() ||
                        std::ranges::any_of(concatenate(compiler.command(), flags), changes_width) ||
                        (!triple.empty() && !triple.starts_with(host.machine))};
}

void Machine::require_usable(const Compiler& compiler, const Words& flags, process::Sandbox& sandbox) const {
  if (!is_foreign) return;
  sandbox.write(kSourceFile, kAbiProbe);
  if (const Build build = compiler.build(sandbox, {.flags = flags}); !build.ok())
    throw Unavailable(fmt::format("{} cannot build a program: {}", compiler.version(), build.message));
  const process::Result answer = run(sandbox, 5);
  if (!answer.succeeded() || !answer.out.ends_with("-endian")) {
    if (runner.empty())
      throw Unavailable(fmt::format(
          "{} builds for {}, which does not run here; name an emulator with --runner, or give --compile-only",
          compiler.version(), triple));
    throw Unavailable(fmt::format("the runner cannot run what {} builds: {}", compiler.version(),
                                  answer.err.empty() ? fmt::format("exit status {}", answer.code)
                                                     : answer.err.substr(0, answer.err.find('\n'))));
  }
  const std::string ours =
      fmt::format("{}-bit int, {}-bit long, {}-bit pointers, {}-endian", sizeof(int) * 8, sizeof(long) * 8,
                  sizeof(void*) * 8, std::endian::native == std::endian::little ? "little" : "big");
  if (answer.out != ours)
    throw Unavailable(
        fmt::format("the target has {}; the reference, which cannot imitate that, has {}", answer.out, ours));
}

process::Result Machine::run(process::Sandbox& sandbox, double cpu_seconds,
                             const Invocation& invocation) const {
  process::Command command = program_command(sandbox, invocation);
  command.arguments = concatenate(runner, command.arguments);
  if (!runner.empty()) cpu_seconds = kRunnerStartSeconds + (kRunnerSlowdown * cpu_seconds);
  command.limits = {.cpu_seconds = cpu_seconds, .output_bytes = 16 << 20};
  // A program that Clang has instrumented would write its profile to the working folder.
  command.environment = {"LLVM_PROFILE_FILE=" + sandbox.folder() + "/default.profraw"};
  return sandbox.run(command);
}

}  // namespace emifuzz::targets::cc
