#include "targets/cc/options.h"

#include <algorithm>
#include <set>
#include <string>

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace emifuzz::targets::cc {
namespace {

using process::concatenate;

/// The macros that name an extension of the instruction set, such as __AVX2__.
std::set<std::string> extensions_under(const Words& flags, const Compiler& compiler,
                                       process::Sandbox& sandbox) {
  const llvm::Regex extension(
      "^__(S+E|AVX|FMA|F16C|BMI|LZCNT|POPCNT|MOVBE|ADX|XOP|TBM|GFNI|APX|AMX|ARM_FEATURE)");
  const std::string macros =
      compiler.ask(sandbox, concatenate(flags, {"-dM", "-E", std::string(kSourceFile)})).out;
  std::set<std::string> names;
  for (llvm::StringRef line : process::lines_of(macros))
    if (line.consume_front("#define ") && extension.match(line)) names.insert(line.split(' ').first.str());
  return names;
}

}  // namespace

std::vector<bool> are_usable(const std::vector<Words>& flag_sets, const Compiler& compiler,
                             const Machine& machine, process::Sandbox& sandbox) {
  sandbox.write(kSourceFile, "int main(void) { return 0; }\n");
  // A runner may be any machine, so with one only the default is safe.
  const std::set<std::string> present =
      extensions_under(machine.runner.empty() ? Words{"-march=native"} : Words{}, compiler, sandbox);
  std::vector<bool> usable;
  for (const Words& flags : flag_sets) {
    const bool chooses_machine = std::ranges::any_of(
        flags, [](const std::string& flag) { return flag.starts_with("-m") && flag != "-mllvm"; });
    // Clang only warns of a flag of GCC's that it ignores.
    const Words trial = concatenate(flags, {"-Werror", "-S", std::string(kSourceFile), "-o", "probe.s"});
    usable.push_back(
        flags.empty() ||
        (compiler.ask(sandbox, trial).succeeded() &&
         (!chooses_machine || std::ranges::includes(present, extensions_under(flags, compiler, sandbox)))));
  }
  return usable;
}

}  // namespace emifuzz::targets::cc
