#include "oracles/c/check/suite/function_variants.h"

#include <algorithm>
#include <functional>

#include "mutators/c/edits/pointer_checks.h"
#include "oracles/c/check/variants.h"
#include "oracles/c/expect/validate.h"
#include "oracles/c/search.h"

namespace emifuzz::oracles::c {
namespace {

/// A `Slice` is the calls whose argument at one position lies in a range.
struct Slice {
  std::size_t position = lang::kNone;
  lang::ValueRange range;

  [[nodiscard]] bool holds(const lang::Input& input) const {
    if (position == lang::kNone) return true;
    const auto value = static_cast<std::int64_t>(input[position]);
    return range.low <= value && value <= range.high;
  }
};

/// Over all inputs a parameter takes any value. So this keeps to the calls between `anchor` and another,
/// and tells the profile what one parameter then holds.
Slice slice_around(const Program& program, const Piece& piece, const lang::Input& anchor, Profile& profile,
                   mutators::Random& random) {
  const NodeId entry = piece.unit->entry;
  const std::size_t parameters = program.parameters_of(entry).size();
  if (parameters == 0) return {};
  const std::size_t position = random.below(parameters);
  const std::vector<NodeId> uses = program.uses_of(program[program[entry].children[position]].symbol, entry);
  if (!std::ranges::all_of(uses, [&](NodeId use) { return lang::is_replaceable_integer(program[use]); }))
    return {};
  const auto one = static_cast<std::int64_t>(anchor[position]);
  const auto other =
      random.percent(30) ? one : static_cast<std::int64_t>(random.pick(piece.inputs)[position]);
  const Slice slice{position, {std::min(one, other), std::max(one, other)}};
  for (const NodeId use : uses) profile.values[use] = slice.range;
  return slice;
}

/// A node takes one step, and a function one that is structural.
bool clash(const Step& one, const Step& other) {
  const auto is_structural = [](const Step& step) {
    return lang::mutator_named(step.mutator)->is_structural;
  };
  return one.function == other.function &&
         (one.offset == other.offset || (is_structural(one) && is_structural(other)));
}

}  // namespace

FunctionMutator::FunctionMutator(const Setup& setup, const Program& program)
    : setup_(setup),
      program_(program),
      without_barriers_(setup.mutators),
      analyses_(program),
      probes_(lang::place_probes(program, lang::ProbeDepth::statements)) {
  std::erase_if(without_barriers_, std::mem_fn(&lang::Mutator::is_barrier));
  for (std::size_t index = 0; index < probes_.sites.size(); ++index)
    probe_bits_[probes_.sites[index]] = std::uint64_t{1} << (index % 64);
  std::ranges::move(lang::pointer_checks(program), std::back_inserter(probes_.steps));
}

Profile FunctionMutator::profile_of(const lang::Unit& unit, std::uint64_t covered) const {
  Profile profile;
  for (const NodeId function : unit.functions)
    for (auto probe = probe_bits_.lower_bound(function);
         probe != probe_bits_.lower_bound(program_[function].end); ++probe)
      profile.reached[probe->first] = (covered & probe->second) != 0;
  return profile;
}

std::optional<Piece> FunctionMutator::mutate(const Piece& source, Mutators choices,
                                             mutators::Random& random) const {
  Piece variant = source;
  const lang::Unit& unit = *variant.unit;
  const std::size_t anchor = random.below(variant.inputs.size());
  Profile profile = profile_of(unit, variant.expected[anchor].covered);
  const Slice slice = slice_around(program_, variant, variant.inputs[anchor], profile, random);
  // The other units are the other programs that code is spliced from.
  std::vector<Step> steps = draw_variant(
      setup_, choices, analyses_.with(profile, program_, setup_.has_extensions()), unit.functions, random);
  std::erase_if(steps, [&](const Step& step) {
    return std::ranges::any_of(source.steps, [&](const Step& earlier) { return clash(earlier, step); });
  });
  if (steps.empty()) return std::nullopt;
  variant.steps.insert(variant.steps.end(), steps.begin(), steps.end());

  std::uint64_t dead = 0;
  bool needs_values = false;
  for (const Step& step : steps) {
    const lang::Mutator& mutator = *lang::mutator_named(step.mutator);
    if (mutator.needs_dead_site)
      dead |= probe_bits_.at(program_.function_named(step.function).value() + step.offset);
    needs_values |= mutator.needs_values;
  }
  filter_calls(variant, [&](const lang::Input& input, const lang::CallRecord& record) {
    return (record.covered & dead) == 0 && (!needs_values || slice.holds(input));
  });
  return variant;
}

std::optional<Piece> FunctionMutator::stack(const Piece& source, mutators::Random& random) const {
  std::optional<Piece> variant = mutate(source, random);
  for (int more = random.between(2, 5); variant && more > 0; --more)
    if (std::optional<Piece> next = mutate(*variant, without_barriers_, random)) variant = std::move(next);
  return variant;
}

std::optional<Piece> FunctionMutator::prune(const Piece& source, mutators::Random& random) const {
  const lang::Mutator* prune = lang::mutator_named("prune");
  if (!is_among(prune, setup_.mutators)) return std::nullopt;
  std::uint64_t covered = 0;
  for (const lang::CallRecord& record : source.expected) covered |= record.covered;
  const Profile profile = profile_of(*source.unit, covered);
  const lang::Facts facts = analyses_.with(profile, program_);
  std::vector<Step> steps;
  for (const NodeId site : lang::sites_of(*prune, facts, source.unit->functions))
    steps.push_back(prune->step_at(facts, site, random));
  if (steps.empty()) return std::nullopt;
  Piece variant = source;
  variant.steps = std::move(steps);
  return variant;
}

std::vector<Step> steps_needed(const Executor& executor, const ParsedProject& source, std::vector<Step> steps,
                               const Confirmation& confirmation) {
  const Failure& failure = confirmation.failure.value();
  const double seconds = validate(executor, source)->run_seconds;
  return minimise(
      std::move(steps), [] { return false; },
      [&](const std::vector<Step>& fewer) {
        if (fewer.empty()) return false;
        const Execution execution =
            executor.execute(source.project.with_text(lang::Rewritten(source.first(), fewer).text()),
                             {.flags = failure.flags}, seconds);
        if (failure.kind != FailureKind::wrong_result) return execution.build.message == failure.actual;
        return execution.build.ok() && execution.behaviour != confirmation.expected;
      });
}

}  // namespace emifuzz::oracles::c
