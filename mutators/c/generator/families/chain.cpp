#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// Writes a few operations in a row, through temporaries that narrow and widen.
std::string write_chain_function(Draft& draft, Terms& terms, Random& random) {
  if (random.percent(30))
    terms.use_operators({"+", "-", "*", "*", "/", "%", "neg", "min", "max", "abs", "cast"});
  draft.parameters(1, 3);
  for (int count = random.between(0, 3); count > 0; --count)
    draft.local(terms.type(), terms.expression(random.between(1, 2)));
  return terms.expression(random.between(1, 3));
}

}  // namespace

extern const Family kChainFamily = {"chain", 13, write_chain_function};

}  // namespace emifuzz::mutators::c
