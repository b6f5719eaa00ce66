#include "mutators/c/generator/constructs.h"

namespace emifuzz::mutators::c::generator {
namespace {

/// Returns a lane of the union, all of whose members are plain integers without padding.
std::string union_lane(Draft& draft, std::string_view object) {
  const int size = draft.random.one_of({1, 1, 2, 4, 8});
  const Term index =
      draft.random.percent(85) ? literal(draft.random.between(0, 8 / size)) : bounded(draft, (16 / size) - 1);
  return fmt::format("{}.by{}[{}]", object, size, index.bare());
}

/// The size is at most half of the union.
std::string byte_count(Draft& draft) {
  if (draft.random.percent(60)) return std::to_string(draft.random.one_of({1, 2, 3, 4, 5, 7, 8, 9, 12, 16}));
  return form(draft, draft.random.one_of(
                         {"(i32)x & 7", "(i32)x & 12", "((i32)x & 3) + 4", "c ? 3 : 8", "((i32)x & 8) + 8"}))
      .bare();
}

std::string union_contents(Draft& draft, bool is_constant) {
  if (draft.random.percent(25)) return R"({.by1 = "ab\0\377cdefg"})";
  std::string elements;
  for (int count = draft.random.between(1, 4); count > 0; --count)
    elements += (is_constant ? constant(draft) : form(draft, "(i64)z")).bare() + ", ";
  return fmt::format("{{.by{} = {{{}}}}}", draft.random.one_of({1, 2, 4, 8}), elements);
}

void union_statement(Draft& draft, const std::string& table) {
  Random& random = draft.random;
  const auto place = [&](std::string_view object) {
    return fmt::format("{}.by1 + {}", object, random.percent(40) ? 0 : random.between(0, 8));
  };
  const char* to = random.one_of({"u", "u", "w"});
  const auto from = random.one_of<std::string>({"u", "w", table});
  const std::string start = place(to);
  const std::string size = byte_count(draft);
  const int kind = random.between(0, 7);
  const std::string head = guard(draft, kind == 3 || kind == 4 ? 0 : 15);
  if (kind == 0)
    draft.line("{}__builtin_memset({}, {}, {});", head, start, form(draft, "(i32)z").bare(), size);
  if (kind == 1) draft.line("{}__builtin_memmove({}, {}, {});", head, start, place(from), size);
  if (kind == 2) draft.line("{}{} = {};", head, to, from);
  if (kind == 3)
    define_value(draft, fmt::format("__builtin_memcmp({}, {}, {}) == 0", start, place(from), size), kInt);
  if (kind == 4) define_value(draft, union_lane(draft, from), any_plain_type(random));
  if (kind < 5) return;
  const std::string target = union_lane(draft, to);
  // An assignment between objects that overlap in part is undefined.
  draft.line(
      "{}{} = {};", head, target,
      random.percent(50) ? union_lane(draft, from == to ? table : from) : form(draft, "(i64)z").bare());
}

}  // namespace

/// Writes bytes that are stored in one width and read in another, from tables whose contents are known too.
void bytes(Draft& draft) {
  Random& random = draft.random;
  const std::string type = "union " + draft.file_scope_name();
  const char* sign = random.one_of({"signed", "unsigned"});
  draft.declare(fmt::format("{} {{ {} char by1[32]; {} short by2[16]; unsigned by4[8]; long long by8[4]; }};",
                            type, sign, random.one_of({"signed", "unsigned"})));
  const std::string table = draft.file_scope_name();
  draft.declare(fmt::format("static const {} {} = {};", type, table, union_contents(draft, true)));
  draft.block("", [&] {
    draft.line("{} u = {};", type, union_contents(draft, false));
    draft.line("{} w = {};", type, random.percent(40) ? table : union_contents(draft, false));
    for (int count = random.between(2, 5); count > 0; --count) union_statement(draft, table);
    define_value(draft, union_lane(draft, "w"), any_plain_type(random));
    define_value(draft, random.percent(50) ? union_lane(draft, "u") : "u.by8[0] ^ u.by8[1]", kLongLong);
  });
}

}  // namespace emifuzz::mutators::c::generator
