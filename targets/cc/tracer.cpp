#include "targets/cc/tracer.h"

#include <filesystem>

#include "targets/process/words.h"

namespace emifuzz::targets::cc {
using coverage::SharedImage;

std::optional<std::string> Tracer::find_optimiser(const Compiler& compiler, process::Sandbox& sandbox) {
  if (compiler.family() == Family::other || !SharedImage::build_runtime(sandbox)) return std::nullopt;
  sandbox.write(kSourceFile, "int main(void) { return 0; }\n");
  sandbox.remove(SharedImage::kListFile);
  if (!compiler.build(sandbox, {.links = false, .environment = {SharedImage::kPreload}}).ok())
    return std::nullopt;
  const std::string binaries = sandbox.read(SharedImage::kListFile);
  // A Clang that is linked statically holds LLVM itself.
  for (const std::string_view start : {"cc1", "libLLVM", "clang"}) {
    for (const std::string_view line : process::lines_of(binaries)) {
      const std::string path(line);
      if (!std::filesystem::path(path).filename().native().starts_with(start)) continue;
      if (const auto binary = coverage::Binary::read(path); binary && binary->has_blocks()) return path;
    }
  }
  return std::nullopt;
}

Build Tracer::build(const Compiler& compiler, Job job) {
  job.wants_features = false;
  job.environment.emplace_back(SharedImage::kPreload);
  Build build = compiler.build(sandbox_, job);
  for (const auto& [block, function] : image_.take()) {
    build.features.push_back(block);
    if (!function.empty()) build.features_by_function[function].push_back(block);
  }
  return build;
}

}  // namespace emifuzz::targets::cc
