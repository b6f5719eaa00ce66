#include "oracles/c/truth.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include <fmt/core.h>

#include "mutators/c/analysis/hazards.h"
#include "targets/cc/probe_runtime.h"

namespace emifuzz::oracles::c {
namespace {

using targets::process::Ending;
using targets::process::Result;

constexpr double kReferenceSeconds = 4;

std::optional<cc::Objection> build(const Workbench& bench, const std::string& text, cc::Sanitizer sanitizer) {
  bench.sandbox.write(cc::kSourceFile, text);
  const cc::Build built = bench.setup.reference.build(bench.sandbox, sanitizer);
  if (built.ok()) return std::nullopt;
  if (built.status == cc::BuildStatus::gave_out || built.log.find("libclang_rt") != std::string::npos)
    if (built.message.find("undefined") == std::string::npos)
      throw std::runtime_error("the reference compiler failed: " + built.message);
  return cc::Objection{built.lines.empty() ? 0 : built.lines.front(),
                       "does not compile with Clang 19, the reference: " + built.message};
}

std::optional<cc::Objection> objection_to(const Result& run) {
  if (auto found = cc::Reference::objection_in(run)) {
    const bool is_memory = found->cause == "requested" || found->cause.starts_with("hard rss");
    found->cause = is_memory ? "needs more than 2 GiB of memory" : "undefined behaviour: " + found->cause;
    return found;
  }
  switch (run.ending) {
    case Ending::exited: return std::nullopt;
    case Ending::signalled: return cc::Objection{0, fmt::format("is killed by signal {}", run.code)};
    case Ending::too_much_output: return cc::Objection{0, "prints more than 8 MiB"};
    case Ending::stalled: return cc::Objection{0, "does not end: it waits for something"};
    case Ending::out_of_time: break;
  }
  return cc::Objection{0, fmt::format("does not end within {} s of CPU time", kReferenceSeconds)};
}

std::string instrumented(const lang::Program& program, const lang::Probes& probes) {
  return std::string(lang::kProbePrelude) + lang::Rewritten(program, probes.steps).text();
}

/// MSan objects to a function that ends without a value even if nobody takes it, which C allows. Where a
/// direct call does take it, that is a hazard.
std::string with_final_returns(const lang::Program& program, const lang::EffectAnalysis& effects) {
  std::vector<lang::Step> steps;
  for (const lang::NodeId function : program.functions())
    if (program[function].type.is_integer() && !effects.is_address_taken(program[function].symbol))
      steps.push_back(
          lang::make_step("return", program, program[function].children.back(), {"{ @0 return 0; }"}));
  return lang::Rewritten(program, steps).text();
}

/// Makes the next runs of a reference build record their probes.
void clear_probes(Sandbox& sandbox, const lang::Probes& probes) {
  sandbox.write(cc::kProbeFile, std::string((probes.sites.size() + 1) * sizeof(cc::ProbeRecord), '\0'));
}

lang::Profile read_probes(const Sandbox& sandbox, const lang::Program& program, const lang::Probes& probes) {
  std::string bytes = sandbox.read(cc::kProbeFile);
  sandbox.remove(cc::kProbeFile);
  lang::Profile profile;
  if (bytes.size() < probes.sites.size() * sizeof(cc::ProbeRecord)) return profile;
  for (std::size_t index = 0; index < probes.sites.size(); ++index) {
    cc::ProbeRecord record{};
    std::memcpy(&record, &bytes[index * sizeof record], sizeof record);
    const lang::NodeId site = probes.sites[index];
    if (!lang::is_expression(program[site].kind)) {
      profile.reached[site] = record.was_hit != 0;
    } else if (record.was_hit != 0 && !program.has_address_numbers) {
      profile.values[site] = {record.low, record.high};
    }
  }
  return profile;
}

/// Runs the last build on each of the program's inputs. The result has no profile.
Truth run_reference(Sandbox& sandbox, const lang::Program& program) {
  Truth truth;
  truth.behaviour = Behaviour::of(program.text, [&](const lang::Run& run) {
    Result result = cc::Reference::run(sandbox, kReferenceSeconds, run.arguments, run.input);
    if (!truth.objection) truth.objection = objection_to(result);
    truth.run_seconds = std::max(truth.run_seconds, 0.5 + (10 * result.cpu_seconds));
    return result;
  });
  return truth;
}

}  // namespace

Truth establish_truth(const Workbench& bench, const lang::Program& program) {
  const lang::Probes probes = lang::place_probes(program, lang::ProbeDepth::variables);
  if (auto objection = build(bench, instrumented(program, probes), cc::Sanitizer::address_and_undefined))
    return {std::move(objection)};
  clear_probes(bench.sandbox, probes);
  Truth truth = run_reference(bench.sandbox, program);
  truth.profile = read_probes(bench.sandbox, program, probes);
  if (truth.objection) return {truth.objection};
  const lang::EffectAnalysis effects(program);
  for (const lang::Hazard& hazard : lang::find_hazards(program, effects))
    if (truth.profile.may_have_run(program, hazard.node)) return {cc::Objection{hazard.line, hazard.cause}};

  // Without probes and with another layout of memory, which also shows up a printed address.
  if (auto objection = build(bench, with_final_returns(program, effects), cc::Sanitizer::memory))
    return {std::move(objection)};
  for (int repeat = 0; repeat < 2; ++repeat) {
    const Truth again = run_reference(bench.sandbox, program);
    if (again.objection) return {again.objection};
    if (again.behaviour != truth.behaviour) return {cc::Objection{0, "its output varies between runs"}};
  }
  return truth;
}

lang::Profile take_profile(const Workbench& bench, const lang::Program& program, lang::ProbeDepth depth) {
  const lang::Probes probes = lang::place_probes(program, depth);
  if (build(bench, instrumented(program, probes), cc::Sanitizer::trap)) return {};
  clear_probes(bench.sandbox, probes);
  const bool ran = !run_reference(bench.sandbox, program).objection;
  lang::Profile profile = read_probes(bench.sandbox, program, probes);
  return ran ? profile : lang::Profile{};
}

std::string refusal_line(const std::string& name, const cc::Objection& objection) {
  if (objection.line == 0) return fmt::format("{}: {}", name, objection.cause);
  return fmt::format("{}:{}: {}", name, objection.line, objection.cause);
}

}  // namespace emifuzz::oracles::c
