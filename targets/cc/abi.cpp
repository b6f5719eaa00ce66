#include "targets/cc/abi.h"

#include <sys/utsname.h>

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "targets/unavailable.h"

namespace emifuzz::targets::cc {
namespace {

constexpr std::string_view kProbe = R"c(int printf(const char *, ...);
int main(void) {
  int one = 1;
  printf("%d-bit int, %d-bit long, %d-bit pointers, %s-endian\n%s", (int)sizeof(int) * 8, (int)sizeof(long) * 8,
         (int)sizeof(void *) * 8, *(char *)&one ? "little" : "big", (char)-1 < 0 ? "-fsigned-char" : "-funsigned-char");
  return 0;
}
)c";

bool is_plainly_native(const Compiler& compiler, const Words& flags) {
  utsname host{};
  uname(&host);
  const auto changes_width = [](const std::string& flag) { return flag == "-m32" || flag == "-mx32"; };
  return compiler.runner().empty() &&
         std::ranges::none_of(process::concatenate(compiler.command(), flags), changes_width) &&
         (compiler.machine().empty() || compiler.machine().starts_with(host.machine));
}

}  // namespace

Abi probe_abi(const Compiler& compiler, const Words& flags, process::Sandbox& sandbox) {
  if (is_plainly_native(compiler, flags)) return {};
  sandbox.write(kSourceFile, kProbe);
  if (const Build build = compiler.build(sandbox, {.flags = flags}); !build.ok())
    throw Unavailable(fmt::format("{} cannot build a program: {}", compiler.version(), build.message));
  const process::Result run = compiler.run(sandbox, 5);
  const std::vector<std::string_view> lines = process::lines_of(run.out);
  if (!run.succeeded() || lines.size() != 2) {
    if (compiler.runner().empty())
      throw Unavailable(
          fmt::format("{} builds for {}, which does not run here; name an emulator with --runner",
                      compiler.version(), compiler.machine()));
    throw Unavailable(fmt::format(
        "the runner cannot run what {} builds: {}", compiler.version(),
        run.err.empty() ? fmt::format("exit status {}", run.code) : run.err.substr(0, run.err.find('\n'))));
  }
  const std::string ours =
      fmt::format("{}-bit int, {}-bit long, {}-bit pointers, {}-endian", sizeof(int) * 8, sizeof(long) * 8,
                  sizeof(void*) * 8, std::endian::native == std::endian::little ? "little" : "big");
  if (lines[0] != ours)
    throw Unavailable(
        fmt::format("the target has {}; the reference, which cannot imitate that, has {}", lines[0], ours));
  return {.is_foreign = true, .reference_flags = {std::string(lines[1])}};
}

}  // namespace emifuzz::targets::cc
