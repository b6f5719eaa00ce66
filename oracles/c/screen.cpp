#include "oracles/c/screen.h"

#include "mutators/c/bundle.h"

namespace emifuzz::oracles::c {
namespace {

Screened run_each(const Workbench& bench, const cc::Compiler& builder,
                  const std::vector<std::string>& programs, double run_seconds) {
  std::vector<Behaviour> behaviours;
  for (std::size_t index = 0; index < programs.size(); ++index)
    behaviours.push_back(bench.observe(builder, programs[index], run_seconds, index));
  return behaviours;
}

}  // namespace

Screened screen_on_target(const Workbench& bench, const std::vector<std::string>& programs,
                          const std::vector<std::string>& names, const Words& flags, double run_seconds) {
  const cc::Build build = bench.compile(lang::bundle_programs(programs, names), {.flags = flags});
  return build.ok() ? run_each(bench, bench.setup.compiler, programs, run_seconds) : std::nullopt;
}

Screened screen_on_reference(const Workbench& bench, const std::vector<std::string>& programs,
                             const std::vector<std::string>& names, double run_seconds) {
  bench.sandbox.write(cc::kSourceFile, lang::bundle_programs(programs, names));
  const cc::Build build = bench.setup.reference.build(bench.sandbox, cc::Sanitizer::trap);
  return build.ok() ? run_each(bench, bench.setup.reference.compiler(), programs, run_seconds) : std::nullopt;
}

}  // namespace emifuzz::oracles::c
