#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// Writes atomic operations whose results are only tested, which optimisers turn into single instructions.
std::string write_atomics_function(Draft& draft, Terms& terms, Random& random) {
  draft.parameters(2, 2);
  std::string type = terms.type();
  if (type == "_Bool") type = "int";
  const std::string cell = draft.global(type, false);
  // It is read by atomic operations alone, so that no expression depends on the order of its parts.
  terms.remove_variable(cell);
  draft.line("{} = a;", cell);
  for (int count = random.between(1, 2); count > 0; --count) {
    const std::string bit = random.percent(50) ? fmt::format("(b & {})", width_of(type) - 1)
                                               : std::to_string(random.one_of({0, 1, 7, width_of(type) - 1}));
    const std::string mask = fmt::format("({})(1{} << {})", type, width_of(type) > 32 ? "ull" : "u", bit);
    const std::string name = random.one_of({"or", "or", "and", "and", "xor", "add", "sub", "nand"});
    const std::string value = random.percent(40) ? terms.operand() : (name == "and" ? "~" : "") + mask;
    const int form = random.between(0, 6);
    if (form == 0) {
      const std::string expected = draft.local(type, terms.operand());
      draft.local("int",
                  fmt::format("__atomic_compare_exchange_n(&{}, &{}, {}, 0, 5, 5)", cell, expected, value));
      continue;
    }
    const std::string call = form < 5 ? fmt::format("__atomic_fetch_{}(&{}, {}, 5)", name, cell, value)
                                      : fmt::format("__atomic_{}_fetch(&{}, {}, 5)", name, cell, value);
    const std::string sign = terms.comparison();
    draft.local(random.percent(50) ? "_Bool" : terms.type(),
                random.one_of({fmt::format("{} & {}", call, mask), fmt::format("!({} & {})", call, mask),
                               fmt::format("({} >> {}) & 1", call, bit), fmt::format("{} {} 0", call, sign),
                               fmt::format("({})({} + {}) {} 0", type, call, value, sign)}));
  }
  return terms.expression(random.between(0, 1));
}

}  // namespace

extern const Family kAtomicsFamily = {"atomics", 3, write_atomics_function,
                                      "int x; int main(void) { return __atomic_fetch_or(&x, 1, 5); }"};

}  // namespace emifuzz::mutators::c
