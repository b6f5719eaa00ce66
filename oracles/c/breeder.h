#pragma once

#include <string>
#include <string_view>

#include "mutators/c/generator/generate.h"
#include "oracles/c/workbench.h"

namespace emifuzz::oracles::c {

/// Makes a campaign's next cases: `Domain::generate`, `mutate` and `cross`.
class Breeder {
 public:
  Breeder(const Setup& setup, const lang::Compiles& compiles)
      : setup_(setup),
        generator_(setup.has_extensions() ? lang::SuiteGenerator(compiles) : lang::SuiteGenerator()) {}

  std::string generate(mutators::Random& random);
  /// `other` may be empty.
  std::string breed(std::string_view text, std::string_view other, mutators::Random& random);

 private:
  struct Litter {
    std::string text;
    std::size_t units = 0;
    /// Each copy of some units gets names of its own by this number.
    std::size_t copies = 0;
  };

  std::string fresh(std::size_t units, mutators::Random& random);
  void add_relatives(const lang::Program& parent, const lang::Program* donor, std::size_t most_units,
                     Litter& litter, mutators::Random& random) const;

  const Setup& setup_;
  lang::SuiteGenerator generator_;
};

}  // namespace emifuzz::oracles::c
