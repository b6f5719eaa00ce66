#include "targets/cc/machine.h"

#include <sys/utsname.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <functional>
#include <set>

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace emifuzz::targets::cc {
namespace {

/// These flags enable an extension of the instruction set. A stored case may name them.
constexpr std::string_view kExtensionFlag =
    "^-m(s+e[0-9.a]*|avx[a-z0-9]*|bmi2?|fma|f16c|aes|sha|pclmul|popcnt|lzcnt|crc32|arch=[-+a-z0-9._]+)$";
/// A compiler defines one of these macros for each extension that it may use.
constexpr std::string_view kExtensionMacro =
    "^__(S+E|AVX|FMA|F16C|BMI|LZCNT|POPCNT|MOVBE|ADX|XOP|TBM|GFNI|APX|AMX|VPCLMUL|ARM_FEATURE)";

constexpr const char* kEmulatorCrash =
    "(QEMU internal SIG|qemu: fatal|qemu-[a-z0-9_]+: .*Assertion|ERROR:\\.\\./)";

constexpr std::string_view kInputFile = "input.bin";
/// An emulator is this much slower, and takes time to start.
constexpr double kRunnerSlowdown = 20;
constexpr double kRunnerStartSeconds = 1;

/// Returns the macros that name an extension of the instruction set, such as __AVX2__.
std::set<std::string> extensions_under(const Words& flags, const Compiler& compiler,
                                       process::Sandbox& sandbox) {
  const llvm::Regex extension(kExtensionMacro);
  const std::string macros =
      compiler.ask(sandbox, concatenate(flags, {"-dM", "-E", std::string(kSourceFile)})).out;
  std::set<std::string> names;
  for (llvm::StringRef line : process::lines_of(macros))
    if (line.consume_front("#define ") && extension.match(line.split(' ').first))
      names.insert(line.split(' ').first.str());
  return names;
}

}  // namespace

process::Command program_command(process::Sandbox& sandbox, const Invocation& invocation) {
  if (!invocation.input.empty()) sandbox.write(kInputFile, invocation.input);
  // The path is relative, so that the program sees the same `argv[0]` in every sandbox.
  const std::filesystem::path way_up = std::filesystem::path(".").lexically_relative(invocation.folder);
  return {.arguments = concatenate({way_up / kProgramFile}, invocation.arguments),
          .input_file = std::string(invocation.input.empty() ? "" : kInputFile),
          .is_isolated = true,
          .folder = invocation.folder};
}

Machine Machine::of(const Compiler& compiler, const Words& flags, std::string_view runner) {
  utsname host{};
  uname(&host);
  const Words words = concatenate(compiler.command(), flags);
  const auto has = [&](std::string_view flag) { return std::ranges::count(words, flag) != 0; };
  const std::string& triple = compiler.triple();
  const Architecture* architecture = architecture_of(triple);
  // GCC reports the same triple with these flags.
  if (has("-m32") && architecture == architecture_named("x86_64")) architecture = architecture_named("i386");
  return {.runner = runner.empty() ? Words{} : locate(runner, "runner"),
          .is_foreign = !runner.empty() || has("-m32") || has("-mx32") ||
                        (!triple.empty() && !triple.starts_with(host.machine)),
          .architecture = architecture};
}

bool Machine::has(const InstructionSet& set, const Compiler& compiler, process::Sandbox& sandbox) const try {
  const Words flags = process::split_words(set.flags);
  if (runner.empty() && !missing_extensions(compiler, flags, sandbox).empty()) return false;
  if (set.probe.empty()) return runner.empty();
  sandbox.write(kSourceFile, fmt::format("int main(void) {{ {} return 0; }}\n", set.probe));
  return compiler.build(sandbox, {.flags = flags}).ok() && run(sandbox, 1).succeeded();
} catch (const process::CannotStart&) {
  return false;  // The flag probe will say why nothing runs.
}

process::Result Machine::run(process::Sandbox& sandbox, double cpu_seconds,
                             const Invocation& invocation) const {
  process::Command command = program_command(sandbox, invocation);
  command.arguments = concatenate(runner, command.arguments);
  if (!runner.empty()) cpu_seconds = kRunnerStartSeconds + (kRunnerSlowdown * cpu_seconds);
  command.limits = {.cpu_seconds = cpu_seconds, .output_bytes = 16 << 20};
  // A program that Clang has instrumented would write its profile to the working folder.
  command.environment = {"LLVM_PROFILE_FILE=" + sandbox.folder() + "/default.profraw"};
  process::Result result = sandbox.run(command);
  if (!runner.empty() && result.ending == process::Ending::signalled &&
      !capture(result.err, kEmulatorCrash).empty())
    result.code = SIGILL;
  return result;
}

Words Machine::missing_extensions(const Compiler& compiler, const Words& flags,
                                  process::Sandbox& sandbox) const {
  const auto chooses_machine = [](const std::string& flag) {
    return flag.starts_with("-m") && flag != "-mllvm";
  };
  Words choices = concatenate(compiler.command(), flags);
  std::erase_if(choices, std::not_fn(chooses_machine));
  if (choices.empty()) return {};
  sandbox.write(kSourceFile, "");
  // A runner may be any machine, so with one only the compiler's default is sure to be there.
  const std::set<std::string> present =
      runner.empty() ? extensions_under({"-march=native"}, compiler.without(options_in(choices)), sandbox)
                     : extensions_under({}, compiler, sandbox);
  Words missing;
  if (!present.empty())
    std::ranges::set_difference(extensions_under(flags, compiler, sandbox), present,
                                std::back_inserter(missing));
  return missing;
}

bool accepts(const Compiler& compiler, const Words& flags, process::Sandbox& sandbox) {
  sandbox.write(kSourceFile, "int main(void) { return 0; }\n");
  const Words arguments = {"-S", std::string(kSourceFile), "-o", "probe.s"};
  const process::Result result = compiler.ask(sandbox, concatenate(flags, arguments));
  // Clang only warns of a flag of GCC's that it ignores. It also warns of the linker's flags in its command.
  return result.succeeded() && (result.err.empty() || result.err == compiler.ask(sandbox, arguments).err);
}

std::vector<bool> are_usable(const std::vector<Words>& flag_sets, const Compiler& compiler,
                             const Machine& machine, process::Sandbox& sandbox) {
  std::vector<bool> usable;
  for (const Words& flags : flag_sets)
    usable.push_back(flags.empty() || (accepts(compiler, flags, sandbox) &&
                                       machine.missing_extensions(compiler, flags, sandbox).empty()));
  return usable;
}

Words instruction_flags_of(Words flags) {
  const llvm::Regex extension(kExtensionFlag);
  std::erase_if(flags, [&](const std::string& flag) { return !extension.match(flag); });
  return flags;
}

}  // namespace emifuzz::targets::cc
