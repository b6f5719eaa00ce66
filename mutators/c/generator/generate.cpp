#include "mutators/c/generator/generate.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "mutators/c/cutting/real_names.h"
#include "mutators/c/frontend/tokens.h"
#include "mutators/c/generator/families.h"

namespace emifuzz::mutators::c {
namespace {

using generator::Extension;
using generator::Family;

constexpr int kCandidatesPerUnit = 2;

/// These aim at passes that are the same for every machine, and a native campaign tests those faster.
constexpr auto kMiddleEndFamilies = std::to_array<std::string_view>(
    {"chain", "factor", "idiom", "range", "linear", "anchored", "promise", "induction", "counters", "tangle",
     "globals", "jumps", "calls", "recursion", "dispatch", "alias", "heap"});
/// For another machine, every other family is this much likelier.
constexpr int kBackEndFactor = 5;

/// A compiler has an extension if it builds the program beside it.
constexpr auto kExtensionProbes = std::to_array<std::pair<Extension, std::string_view>>({
    {Extension::gnu,
     "int main(int n, char **v) { return __builtin_add_overflow(n, __builtin_clrsb(n), &n) + "
     "!__builtin_calloc(1, 1); }"},
    {Extension::atomics, "int x; int main(void) { return __atomic_fetch_or(&x, 1, 5); }"},
    {Extension::int128, "__int128 x; int main(void) { return x / 3; }"},
    {Extension::bit_int, "_BitInt(127) x; double d; int main(void) { return d = x / 3; }"},
    {Extension::wide_bit_int, "_BitInt(575) x; double d; int main(void) { return d = x / 3; }"},
    {Extension::generic_builtins, "int main(int n, char **v) { return __builtin_clzg((unsigned)n, 1); }"},
    {Extension::vectors,
     "typedef int V __attribute__((vector_size(16))); V x; int main(void) { return __builtin_convertvector(x "
     "< x, V)[1]; }"},
    {Extension::shuffles,
     "int x __attribute__((vector_size(8))); int main(void) { return __builtin_shufflevector(x, x, 1, 2)[0]; "
     "}"},
});

}  // namespace

SuiteGenerator::SuiteGenerator(const Compiles& compiles, const SuiteOptions& options) {
  for (const auto& [extension, program] : kExtensionProbes)
    if (compiles(program)) extensions_.insert(extension);
  if (!options.is_portable) extensions_.insert(Extension::same_machine);
  for (const Family& family : generator::families()) {
    const bool is_possible = std::ranges::includes(extensions_, family.needs);
    const bool is_named = is_among(family.name, options.families);
    if (is_named && !is_possible)
      throw std::invalid_argument(
          fmt::format("the family {} needs what this compiler or machine lacks", family.name));
    const int factor = options.is_portable && !is_among(family.name, kMiddleEndFamilies) ? kBackEndFactor : 1;
    weights_.push_back(is_named || (is_possible && options.families.empty()) ? family.weight * factor : 0);
  }
}

std::string SuiteGenerator::generate(std::size_t units, Random& random, const Emphasis& emphasis,
                                     bool prefers_distant) {
  const std::span<const Family> families = generator::families();
  std::vector<int> weights = weights_;
  for (std::size_t index = 0; index < weights.size(); ++index)
    weights[index] *= emphasis.of(origin_of(families[index].name));
  std::string text;
  for (std::size_t index = 0; index < units; ++index) {
    const Family& family = families[random.weighted(weights)];
    const auto draw = [&] {
      return generator::write_unit(family, fmt::format("{}_{:08x}", family.name, random.next() >> 32),
                                   extensions_, random) +
             "\n";
    };
    text += prefers_distant ? recent_[family.name].choose(kCandidatesPerUnit, draw) : draw();
  }
  return text;
}

std::vector<std::string_view> family_names() {
  std::vector<std::string_view> names;
  for (const Family& family : generator::families()) names.push_back(family.name);
  return names;
}

std::string_view family_of(std::string_view function) {
  if (const std::string_view file = real_file_of(function); !file.empty()) return file;
  for (const Family& family : generator::families())
    if (function.substr(0, function.find('_')) == family.name) return family.name;
  return function;
}

bool is_as_generated(std::string_view function) {
  const std::string_view number = llvm::StringRef(function).split('_').second;
  return !origin_of(function).empty() && number.size() == 8 && std::ranges::all_of(number, llvm::isHexDigit);
}

std::string origin_of(std::string_view function) {
  if (!real_file_of(function).empty()) return real_origin_of(function);
  const std::string_view name = family_of(function);
  return std::ranges::count(generator::families(), name, &Family::name) != 0 ? fmt::format("family/{}", name)
                                                                             : "";
}

}  // namespace emifuzz::mutators::c
