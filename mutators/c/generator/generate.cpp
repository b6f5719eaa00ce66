#include "mutators/c/generator/generate.h"

#include <algorithm>
#include <array>

#include <boost/algorithm/string/erase.hpp>
#include <llvm/ADT/StringExtras.h>

#include "mutators/c/cutting/real_names.h"
#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {

// Each family is defined in its file under families/.
#define EMIFUZZ_FAMILIES                                                                                     \
  kChainFamily, kFactorFamily, kClampFamily, kSelectFamily, kBitsFamily, kBuiltinFamily, kIdiomFamily,       \
      kRangeFamily, kLinearFamily, kReductionFamily, kInductionFamily, kNestFamily, kLanesFamily,            \
      kAliasFamily, kRecordFamily, kHeapFamily, kFloatFamily, kSwitchFamily, kJumpsFamily, kCallsFamily,     \
      kTangleFamily, kAnchoredFamily, kHorizontalFamily, kRecurrenceFamily, kCountersFamily, kStringsFamily, \
      kClassifyFamily, kDispatchFamily, kMatrixFamily, kVectorsFamily, kInt128Family, kBitintFamily,         \
      kAtomicsFamily, kBytesFamily, kScanFamily, kPromiseFamily
extern const Family EMIFUZZ_FAMILIES;

namespace {

constexpr auto kFamilies = [](const auto&... families) { return std::array{&families...}; }(EMIFUZZ_FAMILIES);

constexpr int kCandidatesPerUnit = 3;

}  // namespace

SuiteGenerator::SuiteGenerator(const Compiles& compiles) : is_met_{{"", true}} {
  for (const Family* family : kFamilies)
    if (!is_met_.contains(family->needs)) is_met_[family->needs] = compiles(family->needs);
}

SuiteGenerator::SuiteGenerator() : SuiteGenerator([](std::string_view) { return false; }) {
  is_plain_ = true;
}

std::string SuiteGenerator::generate(std::size_t units, Random& random, const Emphasis& emphasis,
                                     bool prefers_distant) {
  std::vector<int> weights;
  for (const Family* family : kFamilies)
    weights.push_back(is_met_.at(family->needs) ? family->weight * emphasis.of(origin_of(family->name)) : 0);
  std::string text;
  for (std::size_t index = 0; index < units; ++index) {
    const Family& family = *kFamilies.at(random.weighted(weights));
    const auto draw = [&] {
      Draft draft(fmt::format("{}_{:08x}", family.name, random.next() >> 32), random);
      draft.allow_obstacles();
      return draft.finish(family.write(draft, draft.terms, random)) + "\n";
    };
    text += prefers_distant ? recent_[family.name].choose(kCandidatesPerUnit, draw) : draw();
  }
  for (const char* attribute : {"__attribute__((noinline)) ", " __attribute__((packed))"})
    if (is_plain_) boost::erase_all(text, attribute);
  return text;
}

std::string generate_suite(std::size_t units, Random& random, bool with_extensions) {
  SuiteGenerator generator =
      with_extensions ? SuiteGenerator([](std::string_view) { return true; }) : SuiteGenerator();
  return generator.generate(units, random);
}

std::string_view family_of(std::string_view function) {
  if (const std::string_view file = real_file_of(function); !file.empty()) return file;
  for (const Family* family : kFamilies)
    if (function.substr(0, function.find('_')) == family->name) return family->name;
  return function;
}

bool is_as_generated(std::string_view function) {
  const std::string_view number = llvm::StringRef(function).split('_').second;
  return !origin_of(function).empty() && number.size() == 8 && std::ranges::all_of(number, llvm::isHexDigit);
}

std::string origin_of(std::string_view function) {
  if (!real_file_of(function).empty()) return real_origin_of(function);
  const std::string_view name = family_of(function);
  return std::ranges::count(kFamilies, name, &Family::name) != 0 ? fmt::format("family/{}", name) : "";
}

}  // namespace emifuzz::mutators::c
