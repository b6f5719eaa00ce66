#include "oracles/c/doubt.h"

#include <algorithm>

#include "mutators/c/library.h"

namespace emifuzz::oracles::c {
namespace {

using lang::Promise;

/// Whether the place of a call shows that no more of its result is used than is promised.
bool stays_within(Promise promise, const lang::Program& program, lang::NodeId call) {
  lang::NodeId user = program[call].parent;
  while (program[user].kind == lang::Kind::parentheses) user = program[user].parent;
  const lang::Node& node = program[user];
  if (promise == Promise::value || node.kind == lang::Kind::expression_statement) return true;
  if (!lang::is_comparison(node) || program.text_of(program.without_parentheses(node.children[1])) != "0")
    return false;
  return promise == Promise::sign ||
         (promise == Promise::whether_zero && (node.name == "==" || node.name == "!="));
}

std::string promised_part(Promise promise) {
  if (promise == Promise::sign) return "({ int emi_order = @0; (emi_order > 0) - (emi_order < 0); })";
  return promise == Promise::whether_zero ? "(!!(@0))" : "(-((@0) < 0))";
}

/// Whether the mismatch goes once `strcmp` and its like return no more than the library promises.
bool takes_loose_results(const Workbench& bench, const lang::Program& program, const Words& flags) {
  std::vector<lang::Step> steps;
  for (const lang::NodeId id : program.all()) {
    const lang::Node& node = program[id];
    if (node.kind != lang::Kind::call || node.symbol == lang::kNone || node.is_frozen ||
        program.symbols[node.symbol].definition != lang::kNone)
      continue;
    if (const Promise promise = lang::promise_of(program.name_of(id)); !stays_within(promise, program, id))
      steps.push_back(lang::make_step("tighten", program, id, {promised_part(promise)}));
  }
  if (steps.empty()) return false;
  const lang::Parsed tight = bench.setup.parse(lang::Rewritten(program, steps).text());
  if (!tight.program) return true;
  const Truth truth = establish_truth(bench, *tight.program);
  if (truth.objection) return true;
  const Trial trial = bench.attempt(tight.program->text, {.flags = flags}, truth.run_seconds);
  return !trial.build.ok() || trial.behaviour == truth.behaviour;
}

/// A shift of a vector, or of another type of which the model of the program knows no width.
bool shifts_unchecked(const lang::Program& program) {
  return std::ranges::any_of(program.nodes, [](const lang::Node& node) {
    return node.type.category == lang::TypeClass::other &&
           (node.name.starts_with("<<") || node.name.starts_with(">>"));
  });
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
  // UBSan checks no arithmetic on vectors or complex integers.
  const bool has_vectors =
      mentions("vector_size") || mentions("vector_type") || mentions("intrin.h") || mentions("arm_neon.h");
  if ((has_vectors || mentions("omplex")) && is_cured_by({"-fwrapv"}))
    return "arithmetic that no sanitizer checks may overflow";
  if (has_vectors && shifts_unchecked(*parsed.program)) return "a vector may be shifted too far";
  if (mentions("restrict") && is_cured_by({"-Drestrict=", "-D__restrict=", "-D__restrict__="}))
    return "the program may misuse restrict";
  if ((mentions("float") || mentions("double")) && is_cured_by({"-ffp-contract=off"}))
    return "the result depends on floating-point contraction";
  if (without_signs_of_nan(actual) == without_signs_of_nan(truth.behaviour))
    return "the result depends on the sign of a NaN";
  if (takes_loose_results(bench, *parsed.program, flags))
    return "the result depends on a value of which the library fixes only the sign";
  return std::nullopt;
}

}  // namespace emifuzz::oracles::c
