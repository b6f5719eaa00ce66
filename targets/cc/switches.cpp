#include "targets/cc/switches.h"

#include <algorithm>
#include <array>

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace emifuzz::targets::cc {
namespace {

/// These flags clear the way for others. The later one is, the more bugs it hides without causing them.
constexpr std::array<std::string_view, 19> kEnablers = {"-fexpensive-optimizations",
                                                        "-ftree-loop-optimize",
                                                        "-ftree-dominator-opts",
                                                        "-ftree-pre",
                                                        "-ftree-ccp",
                                                        "-ftree-forwprop",
                                                        "-ftree-ch",
                                                        "-ftree-sra",
                                                        "-ftree-fre",
                                                        "-ftree-copy-prop",
                                                        "-ftree-dce",
                                                        "-fdce",
                                                        "-ftree-ter",
                                                        "-ftree-coalesce-vars",
                                                        "-fguess-branch-probability",
                                                        "-fearly-inlining",
                                                        "-finline-small-functions",
                                                        "-finline-functions-called-once",
                                                        "-finline"};

/// These flags are blamed before those of the passes that only prepare for them.
constexpr std::array<std::string_view, 3> kLeaders = {"-ftree-loop-vectorize", "-ftree-slp-vectorize",
                                                      "-fssa-phiopt"};

std::ptrdiff_t rank_of(const Switch& flag) {
  if (const auto* leader = std::ranges::find(kLeaders, flag.name); leader != kLeaders.end())
    return leader - kLeaders.end();
  const auto* enabler = std::ranges::find(kEnablers, flag.name);
  return enabler == kEnablers.end() ? 0 : 1 + (enabler - kEnablers.begin());
}

}  // namespace

std::vector<Switch> gcc_flags(const Compiler& gcc, process::Sandbox& sandbox, const Words& flags) {
  // Without the first few, a program means something else; the others are not for C.
  const llvm::Regex unfit(
      "math|signed-zeros|fp-int|=|rtti|exceptions|threadsafe|lifetime|fold-simple|strict-enums");
  const std::string listing = gcc.ask(sandbox, concatenate(flags, {"-Q", "--help=optimizers"})).out;
  std::vector<Switch> switches;
  for (const llvm::StringRef line : process::lines_of(listing)) {
    const llvm::StringRef name =
        line.ltrim().take_until([](char letter) { return letter == ' ' || letter == '\t'; });
    // GCC 14 also lists flags that are off, in their negative form.
    if (line.rtrim().ends_with("[enabled]") && name.starts_with("-f") && !name.starts_with("-fno-") &&
        !unfit.match(name))
      switches.push_back({name.str(), "-fno-" + name.drop_front(2).str()});
  }
  // One flag without a negative form would spoil every build that turns off many.
  Words all_off = {"-fsyntax-only", "-xc", "/dev/null"};
  for (const Switch& flag : switches) all_off.push_back(flag.off);
  const process::Result trial = gcc.ask(sandbox, concatenate(flags, all_off));
  std::erase_if(switches, [&](const Switch& flag) {
    return !trial.succeeded() && trial.err.find("option '" + flag.off + "'") != std::string::npos;
  });
  std::ranges::sort(switches, {}, [](const Switch& flag) { return std::pair(rank_of(flag), flag.name); });
  return switches;
}

std::vector<Switch> gcc_passes(const Compiler& gcc, process::Sandbox& sandbox, const Words& flags) {
  // Without a pass that is not listed here, GCC may crash.
  const llvm::Regex optional(
      "^(tree-(ccp|forwprop|e?thread|threadfull|e?sra|fre|e?vrp|dse|cddce|dce|phiopt|phiprop|tailr|"
      "iftoswitch|"
      "switchconv|dom|ch|lim|cunrolli?|backprop|cselim|copyprop|ifcombine|reassoc|bswap|pre|sink|sccp|"
      "ivcanon|"
      "ldist|pcom|slp|ivopts|slsr|strlen|widening_mul|store-merging|uncprop|unswitch|lsplit)|"
      "rtl-(cse|fwprop|cprop|ce|dse|combine|late_combine|ree|cmpelim|peephole|cprop_hardreg|postreload|ext_"
      "dce))"
      "[0-9]*$");
  const std::string listing =
      gcc.ask(sandbox, concatenate(flags, {"-w", "-fdump-passes", "-S", std::string(kSourceFile)})).err;
  std::vector<Switch> switches;
  for (const llvm::StringRef line : process::lines_of(listing)) {
    const llvm::StringRef name = line.split(':').first.trim();
    if (line.rtrim().ends_with(" ON") && optional.match(name))
      switches.insert(switches.begin(), {name.str(), "-fdisable-" + name.str()});
  }
  return switches;
}

Words llvm_pass_limit(int count) { return {"-mllvm", "-opt-bisect-limit=" + std::to_string(count)}; }

std::vector<std::string> llvm_passes_in(std::string_view log) {
  std::vector<std::string> passes;
  for (llvm::StringRef line : process::lines_of(log))
    if (line.consume_front("BISECT: running pass "))
      passes.push_back(line.split(") ").second.split(" on ").first.str());
  return passes;
}

}  // namespace emifuzz::targets::cc
