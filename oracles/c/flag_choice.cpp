#include "oracles/c/flag_choice.h"

#include <algorithm>
#include <array>

#include "oracles/c/setup.h"

namespace emifuzz::oracles::c {

/// A `Recipe` says how one of a case's sets is drawn. The chances are in percent.
struct FlagChoice::Recipe {
  /// These are the weights of `kLevels`.
  std::array<int, 7> levels;
  int chance_of_instruction_set;
  int chance_of_options;
};

namespace {

using targets::process::split_words;

constexpr std::array<std::string_view, 7> kLevels = {"-O0", "-Og", "-O1", "-Oz", "-Os", "-O2", "-O3"};
constexpr int kChanceOfTuning = 25;
/// The strongest set of a check has the first value of each parameter that is drawn at least this often.
constexpr int kChanceOfStrongOption = 50;

mutators::config::Model model_of(const cc::Compiler& compiler, const std::vector<Case>& files) {
  if (compiler.family() == cc::Family::other || files.empty()) return {};
  return model_for(compiler.family() == cc::Family::gcc ? "gcc" : "clang", files).second;
}

const cc::Architecture* open_architecture(const cc::Compiler& compiler, const cc::Machine& machine) {
  const bool is_chosen = std::ranges::any_of(compiler.command(), cc::names_processor);
  return is_chosen ? nullptr : machine.architecture;
}

}  // namespace

FlagChoice::FlagChoice(const cc::Compiler& compiler, const cc::Machine& machine, const DomainOptions& options,
                       bool runs_programs)
    : compiler_(compiler),
      machine_(machine),
      runs_programs_(runs_programs),
      architecture_(open_architecture(compiler, machine)),
      model_(options.strength > 0 ? mutators::config::Model() : model_of(compiler, options.models)) {}

std::vector<Words> FlagChoice::draw(std::uint64_t seed, Sandbox& sandbox) {
  // A bug under plain flags matters most to a maintainer, so most sets have no further option.
  constexpr auto kRecipes = std::to_array<Recipe>({{{0, 0, 0, 0, 0, 1, 5}, 100, 10},
                                                   {{0, 0, 0, 0, 0, 2, 3}, 100, 100},
                                                   {{0, 0, 0, 0, 0, 2, 1}, 30, 30},
                                                   {{1, 3, 7, 3, 6, 0, 0}, 35, 25}});
  // The driver starts from the same seed, and its choices must not follow these.
  mutators::Random random(~seed);
  const std::scoped_lock lock(mutex_);
  std::vector<Words> sets;
  for (const Recipe& recipe : kRecipes)
    if (Words flags = draw_set(recipe, random, sandbox); !is_among(flags, sets))
      sets.push_back(std::move(flags));
  return sets;
}

Words FlagChoice::draw_set(const Recipe& recipe, mutators::Random& random, Sandbox& sandbox) {
  Words flags = if_accepted(kLevels.at(random.weighted(recipe.levels)), sandbox);
  // GCC before 12 has no -Oz.
  if (flags.empty()) flags = {"-Os"};
  if (random.percent(recipe.chance_of_instruction_set))
    flags = concatenate(std::move(flags), draw_instruction_set(random, sandbox));
  if (random.percent(recipe.chance_of_options))
    flags = concatenate(std::move(flags), draw_options(random, sandbox));
  return without_contraction(std::move(flags));
}

Words FlagChoice::draw_instruction_set(mutators::Random& random, Sandbox& sandbox) {
  if (architecture_ == nullptr) return {};
  std::vector<int> weights;
  for (const cc::InstructionSet& set : architecture_->instruction_sets) weights.push_back(set.weight);
  Words flags;
  for (std::size_t left = weights.size(); left > 0 && flags.empty(); --left) {
    const std::size_t index = random.weighted(weights);
    weights[index] = 0;
    if (const cc::InstructionSet& set = architecture_->instruction_sets[index]; is_usable(set, sandbox))
      flags = split_words(set.flags);
  }
  if (architecture_->tunings.empty() || !random.percent(kChanceOfTuning)) return flags;
  return concatenate(std::move(flags), if_accepted(random.pick(architecture_->tunings), sandbox));
}

Words FlagChoice::draw_options(mutators::Random& random, Sandbox& sandbox) {
  Words flags;
  mutators::config::Row row(model_.parameters.size());
  for (std::size_t index = 0; index < row.size(); ++index) {
    const mutators::config::Parameter& parameter = model_.parameters[index];
    if (!random.percent(parameter.chance)) continue;
    row[index] = static_cast<std::uint8_t>(1 + random.below(parameter.values.size() - 1));
    const Words option = model_.allows(row) ? if_accepted(parameter.values[row[index]], sandbox) : Words();
    if (option.empty()) row[index] = 0;
    flags = concatenate(std::move(flags), option);
  }
  return flags;
}

std::vector<Words> FlagChoice::strong_sets(Sandbox& sandbox) {
  const std::scoped_lock lock(mutex_);
  // The two instruction sets that are drawn most.
  std::vector<cc::InstructionSet> candidates;
  if (architecture_ != nullptr) candidates = architecture_->instruction_sets;
  std::ranges::sort(candidates, {},
                    [](const cc::InstructionSet& set) { return std::pair(-set.weight, set.flags); });
  std::vector<Words> chosen;
  for (const cc::InstructionSet& set : candidates)
    if (chosen.size() < 2 && is_usable(set, sandbox)) chosen.push_back(split_words(set.flags));

  std::vector<Words> sets;
  if (Words level = if_accepted("-Og", sandbox); !level.empty()) sets.push_back(std::move(level));
  if (chosen.empty()) return sets;
  Words strongest = concatenate({"-O3"}, chosen.back());
  for (const mutators::config::Parameter& parameter : model_.parameters)
    if (parameter.chance >= kChanceOfStrongOption)
      strongest = concatenate(std::move(strongest), if_accepted(parameter.values[1], sandbox));
  sets.push_back(without_contraction(concatenate({"-O2"}, chosen.front())));
  sets.push_back(without_contraction(std::move(strongest)));
  return sets;
}

std::vector<Words> FlagChoice::with_lower_instruction_sets(const Words& flags, Sandbox& sandbox) {
  const auto processor = std::ranges::find_if(flags, cc::names_processor);
  if (machine_.architecture == nullptr || processor == flags.end()) return {};
  const std::vector<cc::InstructionSet>& sets = machine_.architecture->instruction_sets;
  const auto own = std::ranges::find_if(
      sets, [&](const cc::InstructionSet& set) { return split_words(set.flags).front() == *processor; });
  const Words replaced = own == sets.end() ? Words{*processor} : split_words(own->flags);
  Words rest(processor, flags.end());
  std::erase_if(rest, [&](const std::string& flag) { return is_among(flag, replaced); });

  const std::scoped_lock lock(mutex_);
  std::vector<Words> lower;
  for (const cc::InstructionSet& set : std::ranges::subrange(sets.begin(), own))
    // Nobody else could repeat a bug from the name "native".
    if (!set.flags.ends_with("=native") && is_usable(set, sandbox))
      lower.push_back(concatenate(concatenate({flags.begin(), processor}, split_words(set.flags)), rest));
  return lower;
}

Words FlagChoice::if_accepted(std::string_view flags, Sandbox& sandbox) {
  Words words = split_words(flags);
  if (!is_accepted_.contains(flags)) is_accepted_[flags] = cc::accepts(compiler_, words, sandbox);
  return is_accepted_[flags] ? words : Words();
}

bool FlagChoice::is_usable(const cc::InstructionSet& set, Sandbox& sandbox) {
  if (if_accepted(set.flags, sandbox).empty()) return false;
  if (!is_present_.contains(set.flags))
    is_present_[set.flags] = !runs_programs_ || machine_.has(set, compiler_, sandbox);
  return is_present_[set.flags];
}

Words FlagChoice::without_contraction(Words flags) const {
  const bool cannot_fuse = architecture_ != nullptr && !architecture_->always_fuses &&
                           std::ranges::none_of(flags, cc::names_processor) &&
                           cc::instruction_flags_of(compiler_.command()).empty();
  if (runs_programs_ && !cannot_fuse) flags.emplace_back(cc::kNoContraction);
  return flags;
}

}  // namespace emifuzz::oracles::c
