#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// Writes an object on the heap, filled, moved and read, so that optimisers may do without it.
std::string write_heap_function(Draft& draft, Terms& terms, Random& random) {
  draft.parameters(1, 2);
  const std::string type = random.one_of({"int", "unsigned char", "short", "unsigned long long"});
  const auto offset = [&] {
    return random.percent(70) ? std::to_string(random.between(0, 3)) : std::string("(a & 3)");
  };
  if (random.percent(50)) {
    draft.line("{0} *p = __builtin_calloc(8, sizeof({0}));", type);
  } else {
    draft.line("{0} *p = __builtin_malloc(8 * sizeof({0}));", type);
    if (random.percent(50)) draft.line("if {} p[{}] = {};", terms.condition(0), offset(), terms.operand());
    draft.line("__builtin_memset(p, {}, 8 * sizeof({}));", random.one_of({"0", "0", "1", "255", "a"}), type);
  }
  for (int count = random.between(2, 4); count > 0; --count) {
    const std::string length = fmt::format("{} * sizeof({})", offset(), type);
    const int form = random.between(0, 5);
    if (form == 0) draft.line("__builtin_memmove(p + {}, p + {}, {});", offset(), offset(), length);
    if (form == 1) draft.line("__builtin_memset(p + {}, {}, {});", offset(), terms.operand(), length);
    if (form == 2)
      draft.line("for (int i = 0; i < {}; i++) p[i + {}] = p[i + {}];", random.one_of({"4", "(a & 3)"}),
                 offset(), offset());
    if (form == 3) draft.local(type, fmt::format("p[{}]", offset()));
    if (form > 3) draft.line("{}", draft.update(fmt::format("p[{}]", offset())));
  }
  const std::string result =
      draft.local("unsigned", fmt::format("p[{}] * 3u + p[{} + 1]", offset(), offset()));
  draft.line("__builtin_free(p);");
  return fmt::format("{} ^ {}", result, terms.variable());
}

}  // namespace

extern const Family kHeapFamily = {"heap", 2, write_heap_function, kBuiltins};

}  // namespace emifuzz::mutators::c
