#include "mutators/c/frontend/tokens.h"
#include "mutators/c/generator/constructs.h"

namespace emifuzz::mutators::c::generator {
namespace {

/// Returns an object that passes the test, with some chance a new one that is as `needs` says.
Object& old_or_new(Draft& draft, const Needs& needs, const std::function<bool(const Object&)>& passes) {
  const std::vector<Object*> known = objects_in_scope(draft, passes);
  return known.empty() || (known.size() < 3 && draft.random.percent(40)) ? new_object(draft, needs)
                                                                         : *draft.random.pick(known);
}

Object& record_like(Draft& draft, const Element& record, bool is_writable) {
  return old_or_new(draft, {record, 0, true}, [&](const Object& object) {
    return object.element.spelling == record.spelling && (object.is_writable || !is_writable);
  });
}

/// Compares several members at once, which optimisers merge into one wide comparison.
void compare_members(Draft& draft, Object& one, Object& other) {
  Random& random = draft.random;
  const std::string left = any_element(draft, one);
  const std::string right = any_element(draft, other);
  const bool is_negated = random.percent(35);
  const int constant_chance = random.one_of({0, 50, 100});
  std::optional<Term> all;
  for (std::size_t member = 0; member < one.element.members.size(); ++member) {
    if (random.percent(20) && (all || member + 1 < one.element.members.size())) continue;
    const Bindings parts = {{'x', place_of(one, left, member).value},
                            {'y', random.percent(constant_chance) ? literal(random.between(-1, 3))
                                                                  : place_of(other, right, member).value}};
    Term test = form(draft,
                     random.one_of({"x == y", "x == y", "x == y", "x == y", "(x & k) == y",
                                    "((x ^ y) & k) == 0", "x >> 1 == y", "(T)x == y", "x >= 0"}),
                     parts);
    if (is_negated) test = draft.arithmetic().unary("!", test);
    all = all ? draft.arithmetic().binary(is_negated ? "||" : "&&", *all, test) : test;
  }
  define_value(draft, *all, kInt);
}

}  // namespace

/// Points a pointer at another object, perhaps through a second pointer, or compares it.
void pointer_change(Draft& draft) {
  Random& random = draft.random;
  const Type type = palette_type(draft);
  Object& pointer = old_or_new(
      draft, {element_of(type == kLongDouble ? kInt : type), 0, true, Storage::pointer},
      [](const Object& object) {
        return object.is_pointer && object.storage != Storage::parameter && !object.initializer.empty();
      });
  const auto address = [&] {
    const Object::Target target = target_for(draft, pointer);
    pointer.point_at(target);
    return address_of(target, pointer);
  };
  if (random.percent(25)) {
    define_value(draft, fmt::format("{} {} {}", pointer.name, random.one_of({"==", "!="}), address()), kInt);
    return;
  }
  std::string value = address();
  if (random.percent(40)) {
    const Term test = condition(draft, 0);
    value = fmt::format("{} ? {} : {}", test.text, value, address());
  }
  std::string lvalue = pointer.name;
  if (random.percent(30)) {
    lvalue = "*" + draft.local_name('p');
    draft.line("{} *{} = &{};", pointer.element.spelling, lvalue, pointer.name);
  }
  draft.line("{}{} = {};", guard(draft, 30), lvalue, value);
}

/// Copies, compares or passes a whole structure, or sets all its members.
void record_operation(Draft& draft) {
  Random& random = draft.random;
  const Element record = any_record(draft);
  Object& target = record_like(draft, record, true);
  Object& source = record_like(draft, record, false);
  const int kind = random.between(0, 9);
  if (kind < 3) return compare_members(draft, source, target);
  const std::string to = any_element(draft, target);
  const std::string from = any_element(draft, source);
  if (kind < 6) {
    for (std::size_t member = 0; member < record.members.size(); ++member) {
      if (random.percent(15)) continue;
      const Term copied = place_of(source, from, member).value;
      draft.line("{};", assignment(draft, place_of(target, to, member),
                                   kind == 3 ? operand(draft) : expression_over(draft, {copied}, kind - 4)));
    }
    return;
  }
  target.mark_written();
  if (kind < 8) return draft.line("{}{} = {};", guard(draft, 30), to, from);
  Object parameter{.name = "x",
                   .element = record,
                   .possible = source.possible,
                   .usual = source.usual,
                   .is_writable = true};
  const auto member = [&] { return place_of(parameter, "x", random.below(record.members.size())); };
  const Term value = expression_over(draft, {member().value, member().value}, 1);
  const std::string helper = draft.file_scope_name();
  const bool stays = draft.policy.has(Extension::gnu) && random.percent(40);
  draft.define(fmt::format("{0}static {1} {2}({1} x) {{ {3}; return x; }}",
                           stays ? "__attribute__((noinline)) " : "", record.spelling, helper,
                           assignment(draft, member(), value)));
  draft.line("{} = {}({});", to, helper, from);
}

/// Sets, copies or moves part of an array at once.
void block_move(Draft& draft) {
  Random& random = draft.random;
  const auto holds_bytes = [](const Object& object) {
    return object.dimensions.size() == 1 && !object.element.is_record() && object.element.type().is_plain() &&
           !object.element.type().is_boolean();
  };
  const auto is_free = [&](const Object& object) {
    return holds_bytes(object) && !is_among(&object, draft.function().walkers);
  };
  const Type type = palette_type(draft);
  Object& target =
      old_or_new(draft, {element_of(type.is_plain() && !type.is_boolean() ? type : Type{8, false}), 1, true},
                 [&](const Object& object) { return is_free(object) && object.is_writable; });
  const int most = random.one_of({1, 2, 3, 4, 5, 7, 8, 12, 16, 24, 33, 64});
  const Term count = random.percent(55) ? literal(most)
                                        : draft.arithmetic().binary("+", bounded(draft, most),
                                                                    literal(random.one_of({0, 0, 1, most})));
  const auto start = [&](Object& array) {
    const Term offset = random.percent(80) ? literal(random.one_of({0, 0, 1, 2, 5})) : bounded(draft, 3);
    array.require(0, static_cast<int>(offset.possible.high + count.possible.high));
    return fmt::format("{} + {}", array.name, offset.text);
  };
  const std::string size = fmt::format("{} * sizeof *{}", count.text, target.name);
  const std::string head = guard(draft, 20);
  const std::string to = start(target);
  target.mark_written();
  if (random.percent(40)) {
    const Term byte = random.percent(50) ? literal(random.one_of({0, 0, 1, 255}))
                                         : draft.arithmetic().cast(kInt, operand(draft));
    if (byte.text != "0") target.usual = target.possible;
    return draft.line("{}__builtin_memset({}, {}, {});", head, to, byte.bare(), size);
  }
  Object& source = old_or_new(draft, {target.element, 1}, [&](const Object& object) {
    return is_free(object) && object.element.spelling == target.element.spelling;
  });
  const bool are_apart = &source != &target && !source.is_pointer && !target.is_pointer;
  draft.line("{}__builtin_mem{}({}, {}, {});", head, are_apart ? "cpy" : "move", to, start(source), size);
}

/// Writes an array on the heap, filled, moved and read, so that optimisers may do without it.
void heap_object(Draft& draft) {
  Random& random = draft.random;
  const Type type = random.one_of({kInt, Type{8, false}, Type{16, true}, Type{64, false}});
  Object array{.name = draft.local_name('h'),
               .element = element_of(type),
               .dimensions = {8},
               .possible = type.limits(),
               .usual = unknown("", type).usual,
               .is_writable = true};
  const std::string& name = array.name;
  const auto offset = [&] { return random.percent(70) ? literal(random.between(0, 3)) : bounded(draft, 3); };
  const auto element = [&] { return place_at(draft, array, offset()); };
  if (random.percent(50)) {
    draft.line("{0} *{1} = __builtin_calloc(8, sizeof({0}));", type.spelling(), name);
  } else {
    draft.line("{0} *{1} = __builtin_malloc(8 * sizeof({0}));", type.spelling(), name);
    if (const std::string head = guard(draft, 50); !head.empty())
      draft.line("{}{} = 1;", head, element().lvalue);
    draft.line("__builtin_memset({0}, {1}, 8 * sizeof *{0});", name, random.one_of({0, 0, 1, 255}));
  }
  for (int count = random.between(2, 4); count > 0; --count) {
    const std::array offsets = {offset().text, offset().text, offset().text};
    const Term value = draft.arithmetic().cast(kInt, expression(draft, random.between(0, 1)));
    const int kind = random.between(0, 4);
    if (kind == 0)
      draft.line("__builtin_memmove({0} + {1}, {0} + {2}, {3} * sizeof *{0});", name, offsets[0], offsets[1],
                 offsets[2]);
    if (kind == 1)
      draft.line("__builtin_memset({0} + {1}, {2}, {3} * sizeof *{0});", name, offsets[0], value.bare(),
                 offsets[2]);
    if (kind == 2)
      draft.line("for (int i = 0; i <= {3}; i++) {0}[i + {1}] = {0}[i + {2}];", name, offsets[0], offsets[1],
                 offsets[2]);
    if (kind > 2) draft.line("{};", assignment(draft, element(), value));
  }
  for (int count = 0; count < 2; ++count) define_value(draft, element().lvalue, type);
  draft.line("__builtin_free({});", name);
}

/// Writes atomic operations whose results are only tested, which optimisers turn into single instructions.
void atomic_operation(Draft& draft) {
  Random& random = draft.random;
  const Type type = any_plain_type(random).with_sign(random.percent(50));
  // Only atomic operations use the cell, so that no expression depends on the order of its parts.
  Object& cell = new_object(draft, {element_of(type), 0, false, Storage::input});
  cell.is_hidden = true;
  for (int count = random.between(1, 2); count > 0; --count) {
    const Term bit =
        random.percent(50) ? bounded(draft, type.bits - 1) : literal(random.one_of({0, 1, 7, type.bits - 1}));
    const Term mask = draft.arithmetic().cast(
        type, form(draft, type.bits > 32 ? "(u64)1 << n" : "(u32)1 << n", {{'n', bit}}));
    const std::string_view name = random.one_of({"or", "or", "and", "and", "xor", "add", "sub", "nand"});
    const Term value = random.percent(40) ? draft.arithmetic().cast(type, operand(draft))
                       : name == "and"    ? draft.arithmetic().unary("~", mask)
                                          : mask;
    const int kind = random.between(0, 6);
    if (kind == 0) {
      const Term expected = define_value(draft, draft.arithmetic().cast(type, operand(draft)).bare(), type);
      define_value(draft,
                   fmt::format("__atomic_compare_exchange_n(&{}, &{}, {}, 0, 5, 5)", cell.name, expected.text,
                               value.bare()),
                   kInt);
      continue;
    }
    const Term old = define_value(draft,
                                  fmt::format(fmt::runtime(kind < 5 ? "__atomic_fetch_{}(&{}, {}, 5)"
                                                                    : "__atomic_{}_fetch(&{}, {}, 5)"),
                                              name, cell.name, value.bare()),
                                  type);
    draft.function().values.back().is_used = true;
    const Term test = form(draft,
                           random.one_of({"x & m", "!(x & m)", "x >> n & 1", "x < 0", "x == 0", "x > 0",
                                          "(S)(x + y) == 0", "(S)(x + y) < 0", "x == y"}),
                           {{'x', old}, {'m', mask}, {'n', bit}, {'y', value}});
    define_value(draft, test, random.percent(50) ? kBool : palette_type(draft));
  }
}

}  // namespace emifuzz::mutators::c::generator
