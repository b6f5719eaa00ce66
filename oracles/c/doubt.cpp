#include "oracles/c/doubt.h"

#include "mutators/c/library.h"

namespace emifuzz::oracles::c {
namespace {

/// The library promises only the sign of what `strcmp` and its like return. Does the program take more?
bool takes_loose_results(const Workbench& bench, const lang::Program& program, const Truth& truth) {
  std::vector<lang::Step> steps;
  for (const lang::NodeId id : program.all()) {
    const lang::Node& node = program[id];
    if (node.kind == lang::Kind::call && node.symbol != lang::kNone && !node.is_frozen &&
        program.symbols[node.symbol].definition == lang::kNone &&
        lang::promises_only_a_sign(program.name_of(id)))
      steps.push_back(lang::make_step("loosen", program, id, {"((@0) * 3)"}));
  }
  const lang::Parsed loosened =
      steps.empty() ? lang::Parsed{} : bench.setup.parse(lang::Rewritten(program, steps).text());
  return loosened.program && establish_truth(bench, *loosened.program).behaviour != truth.behaviour;
}

Behaviour without_signs_of_nan(Behaviour behaviour) {
  for (const char* nan : {"-nan", "-NAN"})
    for (std::size_t at = 0; (at = behaviour.output.find(nan, at)) != std::string::npos;)
      behaviour.output.erase(at, 1);
  return behaviour;
}

}  // namespace

std::optional<std::string> reason_to_doubt(const Workbench& bench, const std::string& text,
                                           const Words& flags, const Truth& truth, const Behaviour& actual) {
  const auto is_cured_by = [&](const Words& more) {
    const Trial trial =
        bench.attempt(text, {.flags = targets::process::concatenate(flags, more)}, truth.run_seconds);
    return trial.build.ok() && trial.behaviour == truth.behaviour;
  };
  const auto mentions = [&](std::string_view word) { return text.find(word) != std::string::npos; };
  const lang::Parsed parsed = bench.setup.parse(text);
  if (!parsed.program) return "the reference does not vouch for the variant";
  if ((parsed.program->has_pointer_casts || mentions("union")) && is_cured_by({"-fno-strict-aliasing"}))
    return "the program may break the aliasing rules";
  if (mentions("restrict") && is_cured_by({"-Drestrict=", "-D__restrict=", "-D__restrict__="}))
    return "the program may misuse restrict";
  if ((mentions("float") || mentions("double")) && is_cured_by({"-ffp-contract=off"}))
    return "the result depends on floating-point contraction";
  if (without_signs_of_nan(actual) == without_signs_of_nan(truth.behaviour))
    return "the result depends on the sign of a NaN";
  if (takes_loose_results(bench, *parsed.program, truth))
    return "the result depends on a value of which the library fixes only the sign";
  return std::nullopt;
}

}  // namespace emifuzz::oracles::c
