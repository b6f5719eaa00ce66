#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// No statement reaches more than twelve bytes further than those before it, so every string fits.
constexpr int kBufferBytes = 64;

std::string text(Random& random) {
  return random.one_of(
      {R"("")", R"("a")", R"("ab")", R"("abc")", R"("abca")", R"("a\0c")", R"("1234567")", R"("\377b")"});
}

std::string source(Terms& terms, Random& random) {
  if (random.percent(25))
    return fmt::format("({} ? {} : {})", terms.condition(0), text(random), text(random));
  return random.percent(20) ? R"(&"abcdefg"[a & 7])" : text(random);
}

std::string small(Random& random) {
  return random.percent(70) ? std::to_string(random.between(0, 4)) : "(a & 3)";
}

std::string question(Terms& terms, Random& random) {
  const std::string subject = random.one_of({"p", "p", "q", "p + 1", "p + (a & 3)"});
  const std::string other = random.percent(35) ? "q" : source(terms, random);
  const char* sign = random.one_of({"==", "!=", "<", ">"});
  switch (random.between(0, 7)) {
    case 0: return fmt::format("(__builtin_strcmp({}, {}) {} 0)", subject, other, sign);
    case 1: return fmt::format("(__builtin_strncmp({}, {}, {}) {} 0)", subject, other, small(random), sign);
    case 2: return fmt::format("(__builtin_memcmp({}, q, {}) {} 0)", subject, small(random), sign);
    case 3:
      return fmt::format("(__builtin_strchr({0}, {1}) ? __builtin_strchr({0}, {1}) - ({0}) : -1)", subject,
                         random.one_of({"0", "'a'", "'c'"}));
    case 4:
      return fmt::format(R"(__builtin_snprintf(0, 0, "{}", (int)({})))",
                         random.one_of({"%d", "%x", "%+.3d", "%#o", "%hhd", "%5u", "%.0d"}),
                         terms.expression(1));
    default: return fmt::format("__builtin_strlen({})", subject);
  }
}

/// Writes strings whose lengths an optimiser follows through copies and stores, and questions about them.
std::string write_strings_function(Draft& draft, Terms& terms, Random& random) {
  terms.use_constants({1, 2, 3, 7});
  draft.parameters(1, 2);
  for (const char* name : {"p", "q"}) draft.line("char {}[{}] = {};", name, kBufferBytes, text(random));
  for (int count = random.between(1, 4); count > 0; --count) {
    const char* to = random.one_of({"p", "p", "q"});
    const std::string guard = terms.guard(25);
    switch (random.between(0, 8)) {
      case 0:
        draft.line("{}__builtin_strcpy({} + {}, {});", guard, to, small(random), source(terms, random));
        break;
      case 1: draft.line("{}__builtin_strcat({}, {});", guard, to, source(terms, random)); break;
      case 2:
        draft.line("{}__builtin_strncpy({}, {}, {});", guard, to, source(terms, random), small(random));
        break;
      case 3: draft.line("{}__builtin_strcpy(q, p + {});", guard, small(random)); break;
      case 4: draft.line("{}__builtin_memcpy(p + {}, q, {});", guard, small(random), small(random)); break;
      case 5:
        draft.line("{}__builtin_memset({} + {}, {}, {});", guard, to, small(random),
                   random.one_of({"0", "'x'", "256", "a"}), small(random));
        break;
      case 6:
        draft.line("{}{}[{}] = {};", guard, to,
                   random.percent(30) ? fmt::format("__builtin_strlen({})", to) : small(random),
                   random.percent(50) ? "0" : terms.operand());
        break;
      case 7:
        draft.line(R"({}__builtin_sprintf({}, "{}", (int)({})))"
                   ";",
                   guard, to, random.one_of({"%hhd", "%c", "a%hx", "%.2hhu"}), terms.operand());
        break;
      default: draft.local("int", question(terms, random));
    }
  }
  draft.local("int", question(terms, random));
  return terms.expression(random.between(0, 1));
}

}  // namespace

extern const Family kStringsFamily = {"strings", 7, write_strings_function, kBuiltins};

}  // namespace emifuzz::mutators::c
