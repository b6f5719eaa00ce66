#include "oracles/c/screen.h"

#include "mutators/c/bundle.h"

namespace emifuzz::oracles::c {
namespace {

Screened run_each(const cc::Build& build, Sandbox& sandbox, std::size_t count, double run_seconds) {
  if (!build.ok()) return std::nullopt;
  std::vector<Behaviour> behaviours;
  for (std::size_t index = 0; index < count; ++index)
    behaviours.push_back(Behaviour::of(cc::run_program(sandbox, run_seconds, {std::to_string(index)})));
  return behaviours;
}

}  // namespace

Screened screen_on_target(const Workbench& bench, const std::vector<std::string>& programs,
                          const std::vector<std::string>& names, const Words& flags, double run_seconds) {
  const cc::Build build = bench.compile(lang::bundle_programs(programs, names), {.flags = flags});
  return run_each(build, bench.sandbox, programs.size(), run_seconds);
}

Screened screen_on_reference(const Workbench& bench, const std::vector<std::string>& programs,
                             const std::vector<std::string>& names, double run_seconds) {
  bench.sandbox.write(cc::kSourceFile, lang::bundle_programs(programs, names));
  const cc::Build build = bench.setup.reference.build(bench.sandbox, cc::Sanitizer::trap);
  return run_each(build, bench.sandbox, programs.size(), run_seconds);
}

}  // namespace emifuzz::oracles::c
