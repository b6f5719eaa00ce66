#include "oracles/c/check/bundle.h"

#include "mutators/c/bundle.h"

namespace emifuzz::oracles::c {
namespace {

Project project_of(const Bundle& bundle) {
  return bundle.project.with_text(lang::bundle_programs(bundle.texts, bundle.names));
}

}  // namespace

Behaviours run_on_target(const Workbench& bench, const Bundle& bundle, const Words& flags,
                         double run_seconds) {
  if (!bundle.project.is_one_file() || !bench.build(project_of(bundle), {.flags = flags}).ok())
    return std::nullopt;
  std::vector<Behaviour> behaviours;
  for (std::size_t index = 0; index < bundle.texts.size(); ++index)
    behaviours.push_back(bench.run(bundle.project, run_seconds, index));
  return behaviours;
}

Behaviours run_on_reference(const Workbench& bench, const Bundle& bundle, double run_seconds) {
  if (!bundle.project.is_one_file() || !bench.build_reference(project_of(bundle), cc::Sanitizer::trap).ok())
    return std::nullopt;
  std::vector<Behaviour> behaviours;
  for (std::size_t index = 0; index < bundle.texts.size(); ++index)
    behaviours.push_back(bench.run_here(bundle.project, run_seconds, index));
  return behaviours;
}

}  // namespace emifuzz::oracles::c
