#include "targets/cc/training.h"

#include <algorithm>
#include <filesystem>

namespace emifuzz::targets::cc {
namespace {

Words profiles_in(const process::Sandbox& sandbox) {
  Words names;
  for (const auto& entry : std::filesystem::directory_iterator(sandbox.folder())) {
    const std::string extension = entry.path().extension();
    if (extension == ".gcda" || extension == ".profraw" || extension == ".profdata")
      names.push_back(entry.path().filename());
  }
  return names;
}

/// Clang reads a profile only once its own release of llvm-profdata has merged it.
bool merge_profiles(const Compiler& clang, process::Sandbox& sandbox) {
  const std::string answer = clang.ask(sandbox, {"-print-prog-name=llvm-profdata"}).out;
  const auto tool = process::find_program(answer.substr(0, answer.find('\n')));
  return tool &&
         sandbox.run({process::concatenate({*tool, "merge", "-o", "default.profdata"}, profiles_in(sandbox))})
             .succeeded();
}

}  // namespace

Build build_with_profile(const Compiler& compiler, process::Sandbox& sandbox, const Job& job,
                         const std::function<void()>& train) {
  for (const std::string& name : profiles_in(sandbox)) sandbox.remove(name);
  Job instrumented = job;
  std::ranges::replace(instrumented.flags, kProfileUse, "-fprofile-generate");
  if (Build build = compiler.build(sandbox, instrumented); !build.ok()) return build;
  train();
  if (profiles_in(sandbox).empty() ||
      (compiler.family() == Family::clang && !merge_profiles(compiler, sandbox)))
    return {.status = BuildStatus::gave_out, .message = "training gave no profile"};
  return compiler.build(sandbox, job);
}

}  // namespace emifuzz::targets::cc
