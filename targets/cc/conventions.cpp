#include "targets/cc/conventions.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include "targets/cc/conventions_probe.h"

namespace emifuzz::targets::cc {
namespace {

constexpr const char* kFloatingRules = "the rules of floating-point arithmetic";

struct Imitation {
  std::string_view condition;
  std::string_view flag;
};

constexpr auto kImitations = std::to_array<Imitation>({
    {"sizeof(enum e) == 1", "-fshort-enums"},
    {"sizeof(L'a') == 2", "-fshort-wchar"},
    {"sizeof(struct s) == 9", "-fpack-struct=1"},
    {"sizeof(struct s) == 10", "-fpack-struct=2"},
    {"sizeof(struct s) == 12", "-fpack-struct=4"},
});

std::string trouble_in(const process::Result& result) {
  if (!result.err.empty()) return capture(result.err, "(.+)");
  if (result.succeeded()) return "it does not print what it should";
  if (result.ending == process::Ending::exited) return fmt::format("exit status {}", result.code);
  return result.ending == process::Ending::signalled ? fmt::format("signal {}", result.code)
                                                     : "it does not end";
}

/// Clang defines no macro for most of its freedoms, and may not use them on the probe. Its IR states them
/// all.
bool has_lax_arithmetic(const Compiler& clang, const Words& flags, process::Sandbox& sandbox) {
  if (clang.command().size() == 1 && std::ranges::all_of(flags, is_level)) return false;
  sandbox.write(kSourceFile, "double quotient(double a, double b) { return a / b; }\n");
  const Words arguments = {"-w", "-S", "-emit-llvm", std::string(kSourceFile), "-o", "-"};
  return !capture(clang.ask(sandbox, concatenate(flags, arguments)).out,
                  "= fdiv (fast|reassoc|nnan|ninf|nsz|arcp|(contract )?afn)")
              .empty();
}

}  // namespace

Conventions Conventions::probe(const Compiler& compiler, const Words& flags, const Machine& machine,
                               process::Sandbox& sandbox) {
  sandbox.write(kSourceFile, kConventionsProbe);
  Conventions result{compiler.build(sandbox, {.flags = flags})};
  if (!result.build.ok()) return result;
  process::Result run;
  try {
    run = machine.run(sandbox, 5);
  } catch (const process::CannotStart& error) {
    run.err = "it cannot be started: " + error.code().message();
  }
  if (!run.succeeded() || run.out.find("\nend=1\n") == std::string::npos) {
    result.trouble = trouble_in(run);
    return result;
  }
  for (const llvm::StringRef line : process::lines_of(run.out))
    result.values.emplace(result.keys.emplace_back(line.split('=').first), line.split('=').second);
  if (compiler.family() == Family::clang && has_lax_arithmetic(compiler, flags, sandbox))
    result.values[kFloatingRules] = "1";
  // Machines differ in these, and the programs that use them are known by their text.
  if (machine.is_foreign)
    std::erase_if(result.values, [](const auto& entry) { return entry.first.ends_with("long double"); });
  return result;
}

Conventions Conventions::without_layout() const {
  Conventions rest = *this;
  for (const char* key :
       {"the size of long", "the size of a pointer", "the byte order", "the byte order in a structure",
        "the alignment of a member", "the alignment of a double"})
    rest.values.erase(key);
  return rest;
}

std::optional<std::string> Conventions::difference_from(const Conventions& other) const {
  for (const std::string& key : keys)
    if (values.contains(key) && other.values.contains(key) && values.at(key) != other.values.at(key))
      return key;
  return std::nullopt;
}

Words imitating_flags(const Compiler& compiler, const Words& flags, process::Sandbox& sandbox) {
  const auto holds = [&](const std::string& condition) {
    sandbox.write(
        kSourceFile,
        fmt::format("enum e {{ one }};\nstruct s {{ char c; long l; }};\nchar holds[{} ? 1 : -1];\n",
                    condition));
    return compiler.build(sandbox, {.flags = flags, .links = false}).ok();
  };
  std::string is_unusual = "(char)-1 > 0";
  for (const Imitation& imitation : kImitations) is_unusual += fmt::format(" || {}", imitation.condition);
  if (holds("!(" + is_unusual + ")")) return {"-fsigned-char"};
  Words imitating;
  if (!holds("1")) return imitating;
  imitating.emplace_back(holds("(char)-1 > 0") ? "-funsigned-char" : "-fsigned-char");
  for (const auto& [condition, flag] : kImitations)
    if (holds(std::string(condition))) imitating.emplace_back(flag);
  return imitating;
}

}  // namespace emifuzz::targets::cc
