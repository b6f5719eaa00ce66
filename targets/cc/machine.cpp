#include "targets/cc/machine.h"

#include <sys/utsname.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <functional>
#include <set>

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace emifuzz::targets::cc {
namespace {

/// An `Architecture` holds what no probe can tell. A new machine gets a row in `kArchitectures`; its triple
/// comes from the compiler, its emulator and libraries from --runner, and its ABI from `Conventions`.
struct Architecture {
  /// These flags make a compiler build for it without reporting another triple.
  std::string_view selecting_flags;
  /// These flags enable an extension of its instruction set. A stored case may name them.
  std::string_view extension_flags;
  /// A compiler defines one of these macros for each extension that it may use.
  std::string_view extension_macros;
};

/// Each entry is an extended regular expression for a whole word, or is empty.
constexpr auto kArchitectures = std::to_array<Architecture>({
    // x86-64
    {.extension_flags = "-m(s+e[0-9.a]*|avx[a-z0-9]*|bmi2?|fma|f16c|aes|sha|pclmul|popcnt|lzcnt|crc32)",
     .extension_macros = "__(S+E|AVX|FMA|F16C|BMI|LZCNT|POPCNT|MOVBE|ADX|XOP|TBM|GFNI|APX|AMX).*"},
    // i386 and x32
    {.selecting_flags = "-m32|-mx32"},
    // AArch64 and Arm
    {.extension_macros = "__ARM_FEATURE.*"},
});

/// Matches the words that any architecture lists in this column.
llvm::Regex any_architecture(std::string_view Architecture::* column) {
  std::string pattern;
  for (const Architecture& architecture : kArchitectures)
    if (!(architecture.*column).empty())
      pattern.append(pattern.empty() ? "" : "|").append(architecture.*column);
  return {"^(" + pattern + ")$"};
}

constexpr std::string_view kInputFile = "input.bin";
/// An emulator is this much slower, and takes time to start.
constexpr double kRunnerSlowdown = 20;
constexpr double kRunnerStartSeconds = 1;

/// Returns the macros that name an extension of the instruction set, such as __AVX2__.
std::set<std::string> extensions_under(const Words& flags, const Compiler& compiler,
                                       process::Sandbox& sandbox) {
  const llvm::Regex extension = any_architecture(&Architecture::extension_macros);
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
  const llvm::Regex selecting = any_architecture(&Architecture::selecting_flags);
  const auto selects_another = [&](const std::string& flag) { return selecting.match(flag); };
  const std::string& triple = compiler.triple();
  return {.runner = runner.empty() ? Words{} : locate(runner, "runner"),
          .is_foreign = !runner.empty() ||
                        std::ranges::any_of(concatenate(compiler.command(), flags), selects_another) ||
                        (!triple.empty() && !triple.starts_with(host.machine))};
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
      runner.empty() ? extensions_under({"-march=native"}, compiler.without(choices), sandbox)
                     : extensions_under({}, compiler, sandbox);
  Words missing;
  if (!present.empty())
    std::ranges::set_difference(extensions_under(flags, compiler, sandbox), present,
                                std::back_inserter(missing));
  return missing;
}

std::vector<bool> are_usable(const std::vector<Words>& flag_sets, const Compiler& compiler,
                             const Machine& machine, process::Sandbox& sandbox) {
  std::vector<bool> usable;
  for (const Words& flags : flag_sets) {
    sandbox.write(kSourceFile, "int main(void) { return 0; }\n");
    // Clang only warns of a flag of GCC's that it ignores.
    const Words arguments = concatenate(flags, {"-Werror", "-S", std::string(kSourceFile), "-o", "probe.s"});
    usable.push_back(flags.empty() || (compiler.ask(sandbox, arguments).succeeded() &&
                                       machine.missing_extensions(compiler, flags, sandbox).empty()));
  }
  return usable;
}

Words instruction_flags_of(Words flags) {
  const llvm::Regex extension = any_architecture(&Architecture::extension_flags);
  const llvm::Regex processor("^-march=[-+a-z0-9._]+$");
  std::erase_if(flags,
                [&](const std::string& flag) { return !extension.match(flag) && !processor.match(flag); });
  return flags;
}

}  // namespace emifuzz::targets::cc
