#include "oracles/c/expect/profile.h"

#include <cstring>

#include "oracles/c/expect/validate.h"
#include "targets/cc/probe_runtime.h"

namespace emifuzz::oracles::c {

Instrumented::Instrumented(const ParsedProject& parsed, lang::ProbeDepth depth, std::size_t sources)
    : parsed_(parsed), project_(parsed.project), probes_(parsed.programs.size()) {
  for (std::size_t index = 0; index < std::min(sources, probes_.size()); ++index) {
    const Program& program = *parsed.programs[index];
    probes_[index] = lang::place_probes(program, depth, index * cc::kProbesPerSource);
    project_.sources[index].text =
        std::string(lang::kProbePrelude) + lang::Rewritten(program, probes_[index].steps).text();
  }
}

void Instrumented::clear(const Sandbox& sandbox) const {
  std::vector<cc::ProbeRecord> records(probes_.size());
  for (std::size_t index = 0; index < probes_.size(); ++index) {
    records[index].low = std::ssize(records);
    records.resize(records.size() + probes_[index].sites.size());
  }
  sandbox.write(cc::kProbeFile,
                {reinterpret_cast<const char*>(records.data()), records.size() * sizeof records[0]});
}

std::vector<Profile> Instrumented::read(const Sandbox& sandbox) const {
  const std::string bytes = sandbox.read(cc::kProbeFile);
  sandbox.remove(cc::kProbeFile);
  std::vector<Profile> profiles(probes_.size());
  std::size_t offset = probes_.size() * sizeof(cc::ProbeRecord);
  for (std::size_t index = 0; index < probes_.size(); ++index) {
    const Program& program = *parsed_.programs[index];
    for (const NodeId site : probes_[index].sites) {
      cc::ProbeRecord record{};
      if (offset + sizeof record > bytes.size()) return std::vector<Profile>(probes_.size());
      std::memcpy(&record, &bytes[std::exchange(offset, offset + sizeof record)], sizeof record);
      if (!lang::is_expression(program[site].kind)) {
        profiles[index].reached[site] = record.was_hit != 0;
      } else if (record.was_hit != 0 && !program.traits.has_address_numbers) {
        profiles[index].values[site] = {record.low, record.high};
      }
    }
  }
  return profiles;
}

std::vector<Profile> take_profiles(const Executor& executor, const ParsedProject& parsed,
                                   lang::ProbeDepth depth) {
  const std::vector<Profile> none(parsed.programs.size());
  const Instrumented instrumented(parsed, depth);
  if (!executor.build_reference(instrumented.project(), cc::Sanitizer::trap).ok()) return none;
  instrumented.clear(executor.sandbox);
  const bool ran = executor.run_here(parsed.project, kShortSeconds).exited();
  const std::vector<Profile> profiles = instrumented.read(executor.sandbox);
  return ran ? profiles : none;
}

Profile take_own_profile(const Executor& executor, const ParsedProject& parsed, const Words& flags,
                         const ReferenceResult& reference) {
  const Instrumented instrumented(parsed, lang::ProbeDepth::variables, 1);
  Project project = instrumented.project();
  project.sources.push_back({std::string(cc::kProbeRuntime)});
  if (!executor.build(project, {.flags = flags}).ok()) return {};
  instrumented.clear(executor.sandbox);
  const bool behaves = executor.run(project, reference.run_seconds) == reference.behaviour;
  const std::vector<Profile> profiles = instrumented.read(executor.sandbox);
  return behaves ? profiles.front() : Profile{};
}

}  // namespace emifuzz::oracles::c
