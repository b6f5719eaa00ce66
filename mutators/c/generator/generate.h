#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mutators/c/generator/extensions.h"
#include "mutators/c/program.h"
#include "mutators/diversity.h"
#include "mutators/emphasis.h"
#include "mutators/random.h"

namespace emifuzz::mutators::c {

using Compiles = std::function<bool(std::string_view program)>;

struct SuiteOptions {
  /// The functions run on another machine than the reference's, and must give the same results there.
  bool is_portable = false;
  /// If this is not empty, only these families are written.
  std::vector<std::string> families;
};

/// Writes files of small functions. Each is named after its family, as in "nest_3f9a01c2".
class SuiteGenerator {
 public:
  /// Asks `compiles` about each extension of the language, and uses only those that it accepts. Throws
  /// `std::invalid_argument` if the options name a family that needs another.
  explicit SuiteGenerator(const Compiles& compiles, const SuiteOptions& options = {});

  /// With `prefers_distant`, each unit is the one of a few that is least like the recent ones of its family.
  std::string generate(std::size_t units, Random& random, const Emphasis& emphasis = {},
                       bool prefers_distant = false);

 private:
  generator::Extensions extensions_;
  /// There is one weight for each family.
  std::vector<int> weights_;
  std::map<std::string_view, Diversity> recent_;
};

std::vector<std::string_view> family_names();
/// Returns the family of a generated function, or else its whole name.
std::string_view family_of(std::string_view function);
/// Returns the family as an `Emphasis` names it ("family/nest"), or "" if the function is not generated.
std::string origin_of(std::string_view function);

/// Tells whether a function has the name that the generator gave it. One that was changed since has another.
bool is_as_generated(std::string_view function);

}  // namespace emifuzz::mutators::c
