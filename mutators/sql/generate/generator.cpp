#include "mutators/sql/generate/generator.h"

namespace emifuzz::mutators::sql {

Generator::Generator(Random& random, const Dialect& dialect, const Catalog& catalog, Policy policy,
                     ValuePool values)
    : random_(random),
      dialect_(dialect),
      catalog_(catalog),
      policy_(std::move(policy)),
      values_(std::move(values)) {}

void Generator::begin(int subqueries, int first_alias) {
  subqueries_left_ = subqueries;
  next_alias_ = first_alias;
  ctes_.clear();
  subqueries_.clear();
}

Node Generator::choose(std::initializer_list<Option> options, const Visible& visible, int depth) {
  int total = 0;
  for (const Option& option : options) total += option.weight;
  int ticket = random_.between(0, total - 1);
  const Option* chosen = options.begin();
  for (; ticket >= chosen->weight; ++chosen) ticket -= chosen->weight;
  return (this->*chosen->rule)(visible, depth);
}

}  // namespace emifuzz::mutators::sql
