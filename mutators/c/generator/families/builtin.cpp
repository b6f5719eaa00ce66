#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

std::string bit_count(Terms& terms, Random& random) {
  const std::string value = terms.expression(random.between(0, 1));
  if (random.percent(20)) return fmt::format("__builtin_bswap{}({})", random.one_of({16, 32, 64}), value);
  const std::string call = fmt::format(
      "__builtin_{}{}({})", random.one_of({"popcount", "parity", "clz", "clz", "ctz", "ffs", "clrsb"}),
      random.one_of({"", "", "ll"}), value);
  return random.percent(40) ? fmt::format("({} ? {} : {})", value, call, random.one_of({-1, 0, 31, 32, 64}))
                            : call;
}

/// Writes bit counts and checked arithmetic, whose ranges optimisers know, and then a use of that knowledge.
std::string write_builtin_function(Draft& draft, Terms& terms, Random& random) {
  draft.parameters(1, 2);
  if (random.percent(55)) {
    terms.use_constants({random.one_of({1, 2, 5, 8}), random.one_of({16, 31, 32, 63})});
    draft.local(random.percent(70) ? "int" : terms.type(), bit_count(terms, random));
    return terms.expression(random.between(1, 2));
  }
  const std::string left = terms.expression(random.between(0, 1));
  const std::string right = terms.other_than(left);
  const std::string type = terms.any_type();
  const std::string result = draft.local(type == "_Bool" ? "int" : type, "0");
  const std::string flag =
      draft.local("int", fmt::format("__builtin_{}_overflow(+{}, +{}, &{})",
                                     random.one_of({"add", "sub", "mul", "mul"}), left, right, result));
  return random.percent(50) ? fmt::format("{} ? {} : {}", flag, terms.constant(), result)
                            : terms.expression(random.between(0, 2));
}

}  // namespace

extern const Family kBuiltinFamily = {"builtin", 6, write_builtin_function, kBuiltins};

}  // namespace emifuzz::mutators::c
