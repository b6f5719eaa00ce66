#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

constexpr int kBytes = 32;

/// Returns a lane of the union, all of whose members are plain integers without padding.
std::string lane(Random& random, std::string_view object) {
  const int size = random.one_of({1, 1, 2, 4, 8});
  const std::string index =
      random.percent(85) ? std::to_string(random.between(0, 8 / size)) : fmt::format("a & {}", 16 / size - 1);
  return fmt::format("{}.by{}[{}]", object, size, index);
}

/// The size is at most half of the union.
std::string length(Random& random) {
  if (random.percent(60)) return std::to_string(random.one_of({1, 2, 3, 4, 5, 7, 8, 9, 12, 16}));
  return random.one_of({"(b & 7)", "(b & 12)", "(b & 3) + 4", "(b & 1 ? 3 : 8)", "(b & 8) + 8"});
}

/// Writes bytes that are stored in one width and read in another, from tables whose contents are known too.
std::string write_bytes_function(Draft& draft, Terms& terms, Random& random) {
  draft.parameters(2, 2);
  const std::string type = "union " + draft.file_scope_name();
  draft.declare(fmt::format("{} {{ {} char by1[32]; {} short by2[16]; unsigned by4[8]; long long by8[4]; }};",
                            type, random.one_of({"signed", "unsigned"}),
                            random.one_of({"signed", "unsigned"})));
  const auto contents = [&](bool is_constant) {
    if (random.percent(25)) return std::string(R"({.by1 = "ab\0\377cdefg"})");
    std::string elements;
    for (int count = random.between(1, 4); count > 0; --count)
      elements += (is_constant ? terms.constant() : terms.operand()) + ", ";
    return fmt::format("{{.by{} = {{{}}}}}", random.one_of({1, 2, 4, 8}), elements);
  };
  const std::string table = draft.file_scope_name();
  draft.declare(fmt::format("static const {} {} = {};", type, table, contents(true)));
  draft.line("{} u = {};", type, contents(false));
  draft.line("{} v = {};", type, random.percent(40) ? table : contents(false));
  const auto place = [&](std::string_view object) {
    return fmt::format("{}.by1 + {}", object, random.percent(40) ? 0 : random.between(0, kBytes / 4));
  };
  for (int count = random.between(2, 5); count > 0; --count) {
    const char* to = random.one_of({"u", "u", "v"});
    const std::string from = random.one_of<std::string>({"u", "v", table});
    const std::string guard = terms.guard(15);
    const std::string start = place(to);
    const std::string size = length(random);
    switch (random.between(0, 7)) {
      case 0: draft.line("{}__builtin_memset({}, {}, {});", guard, start, terms.operand(), size); break;
      case 1: draft.line("{}__builtin_memmove({}, {}, {});", guard, start, place(from), size); break;
      case 2: draft.line("{}{} = {};", guard, to, from); break;
      case 3:
        draft.local("int", fmt::format("__builtin_memcmp({}, {}, {}) == 0", start, place(from), size));
        break;
      case 4: draft.local(terms.type(), lane(random, from)); break;
      default: {
        const std::string target = lane(random, to);
        draft.line("{}{} = {};", guard, target, random.percent(50) ? lane(random, from) : terms.operand());
      }
    }
  }
  draft.local(terms.type(), lane(random, "v"));
  const std::string read = lane(random, "u");
  return fmt::format("{} ^ {}",
                     random.percent(50) ? read : "(unsigned long long)(u.by8[0] ^ u.by8[1]) % 1000003",
                     terms.expression(1));
}

}  // namespace

extern const Family kBytesFamily = {"bytes", 7, write_bytes_function, kBuiltins};

}  // namespace emifuzz::mutators::c
