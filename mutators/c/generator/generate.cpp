#include "mutators/c/generator/generate.h"

#include <array>
#include <vector>

#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {

extern const Family kChainFamily, kFactorFamily, kClampFamily, kSelectFamily, kBitsFamily, kBuiltinFamily,
    kIdiomFamily, kRangeFamily, kLinearFamily, kReductionFamily, kInductionFamily, kNestFamily, kLanesFamily,
    kAliasFamily, kRecordFamily, kHeapFamily, kFloatFamily, kSwitchFamily, kJumpsFamily, kCallsFamily,
    kTangleFamily;

namespace {

constexpr std::array kFamilies = {
    &kChainFamily, &kFactorFamily, &kClampFamily,  &kSelectFamily,    &kBitsFamily,      &kBuiltinFamily,
    &kIdiomFamily, &kRangeFamily,  &kLinearFamily, &kReductionFamily, &kInductionFamily, &kNestFamily,
    &kLanesFamily, &kAliasFamily,  &kRecordFamily, &kHeapFamily,      &kFloatFamily,     &kSwitchFamily,
    &kJumpsFamily, &kCallsFamily,  &kTangleFamily};

}  // namespace

std::string generate_suite(std::size_t units, Random& random, bool with_builtins) {
  std::vector<int> weights;
  for (const Family* family : kFamilies)
    weights.push_back(family->needs_builtins && !with_builtins ? 0 : family->weight);
  std::string text;
  for (std::size_t index = 0; index < units; ++index) {
    const Family& family = *kFamilies.at(random.weighted(weights));
    Draft draft(fmt::format("{}_{:08x}", family.name, random.next() >> 32), random);
    const std::string result = family.write(draft);
    text += draft.finish(result) + "\n";
  }
  return text;
}

std::string_view family_of(std::string_view function) {
  for (const Family* family : kFamilies)
    if (function.substr(0, function.find('_')) == family->name) return family->name;
  return function;
}

}  // namespace emifuzz::mutators::c
