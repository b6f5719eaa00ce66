#include "mutators/c/generator/constructs.h"

namespace emifuzz::mutators::c::generator {
namespace {

/// Returns a rotation, or something that only looks like one.
Term rotation(Draft& draft, const Term& value) {
  Random& random = draft.random;
  const int width = random.percent(20) ? random.one_of({8, 16, 32}) : std::max(value.type.bits, 8);
  Bindings parts = {{'x', value}, {'w', literal(width)}, {'m', literal(width - 1)}};
  if (random.percent(45)) {
    const int bits = random.percent(40) ? width / 2 : random.between(1, width - 1);
    parts.insert({{'a', literal(bits)}, {'b', literal(width - bits)}});
  } else {
    parts.emplace('y', variable(draft));
    parts.emplace('a', form(draft, random.percent(40) ? "y & m" : "y", parts));
    parts.emplace('b', form(draft, random.one_of({"w - y", "-y & m", "(w - y) & m"}), parts));
  }
  if (random.percent(50)) std::swap(parts.at('a'), parts.at('b'));
  return form(draft,
              random.one_of({"x << a | x >> b", "x << a | x >> b", "x << a | x >> b", "x << a ^ x >> b",
                             "(x << a) + (x >> b)"}),
              parts);
}

/// Moves bytes about, as a byte swap does.
Term shuffled_bytes(Draft& draft, const Term& value) {
  Random& random = draft.random;
  const int bytes = value.type.bits == 16 ? 2 : value.type.bits >= 64 && random.percent(50) ? 8 : 4;
  std::optional<Term> all;
  for (int byte = 0; byte < bytes; ++byte) {
    const int place = random.percent(88) ? bytes - 1 - byte : random.between(0, bytes - 1);
    const Term part = form(draft, random.percent(88) ? "((U)x >> a & (u32)255) << b" : "x >> a << b",
                           {{'x', value}, {'a', literal(8 * byte)}, {'b', literal(8 * place)}});
    all = all ? draft.arithmetic().binary("|", *all, part) : part;
  }
  return *all;
}

}  // namespace

/// Writes a few operations in a row, through temporaries that narrow and widen.
void chain(Draft& draft) {
  for (int count = draft.random.between(0, 3); count > 0; --count) define_local(draft);
  const Term last = expression(draft, draft.random.between(1, 3));
  define_value(draft, last, last.type);
}

/// Writes f(g(a) op g(b)), from which optimisers factor g out, or into which they distribute f. Either may be
/// right only as long as nothing wraps around.
void factor(Draft& draft) {
  Random& random = draft.random;
  const auto operation = [&] {
    return random.one_of({"x * k", "x * k", "x * k", "x + k", "x + k", "x - k", "x / k", "x % k",
                          "x << (k & 15)", "x >> (k & 15)", "x & k", "x | k", "x ^ k", "-x", "~x", "(T)x"});
  };
  const auto apply = [&](std::string_view pattern, const Term& value, const Term& by) {
    return form(draft, pattern, {{'x', value}, {'k', by}});
  };
  draft.policy.variables = std::max(draft.policy.variables, 2);
  const std::string_view inner = operation();
  const Term shared = random.percent(85) ? constant(draft) : variable(draft);
  const Term first = variable(draft);
  Term second = first;
  for (int attempts = random.percent(80) ? 3 : 0; attempts > 0 && second.text == first.text; --attempts)
    second = variable(draft);
  const Term left = apply(inner, first, shared);
  const Term right = random.percent(85) ? apply(inner, second, random.percent(55) ? shared : constant(draft))
                                        : constant(draft);
  Term joined = random.percent(20)
                    ? draft.arithmetic().binary(any_comparison(draft), left, right)
                    : form(draft,
                           random.one_of({"x < y ? x : y", "x > y ? x : y", "x < y ? x : y", "x > y ? x : y",
                                          "d ? x : y", "x + y", "x - y", "x - y", "x * y", "x / y", "x & y",
                                          "x | y", "x ^ y"}),
                           {{'x', left}, {'y', right}});
  if (random.percent(25)) joined = define_value(draft, joined);
  const std::string_view outer = random.percent(50) ? inner : operation();
  const Term result = apply(outer, joined, constant(draft));
  define_value(draft, result, result.type);
}

/// Writes what optimisers match as a whole, or its near miss.
void identity_form(Draft& draft) {
  Random& random = draft.random;
  draft.policy.variables = std::max(draft.policy.variables, 2);
  for (int count = random.one_of({1, 1, 2}); count > 0; --count) {
    const Term value =
        form(draft, any_operator({Operators::identity, Operators::widening}, draft.policy, random), {},
             random.percent(15) ? 2 : 1);
    define_value(draft, random.percent(40) ? near_copy(draft, value) : value,
                 random.percent(50) ? value.type : palette_type(draft));
  }
  if (random.percent(30)) define_local(draft);
}

/// Writes the idioms that optimisers turn into single instructions, among masks and shifts.
void bit_idiom(Draft& draft) {
  Random& random = draft.random;
  Term value = variable(draft);
  if (random.percent(45) || value.type.is_floating())
    value = name_value(draft, expression_over(draft, {value}, random.between(0, 2)),
                       value.type.with_sign(random.percent(20)));
  draft.policy.variables += random.percent(60) ? 1 : 0;
  const int idiom = random.between(0, 7);
  const Term result =
      idiom < 4   ? rotation(draft, value)
      : idiom < 5 ? shuffled_bytes(draft, value)
      : idiom < 7 ? form(draft, random.one_of({"x & 1 << n ? k : z", "x >> n & 1 ? k : z"}), {{'x', value}})
                  : expression(draft, 3);
  define_value(draft, random.percent(20) ? near_copy(draft, result) : result,
               random.percent(70) ? value.type : palette_type(draft));
  if (random.percent(40)) define_local(draft);
}

/// Counts bits, and then uses what optimisers know of the count's range.
void count_bits(Draft& draft) {
  Random& random = draft.random;
  const std::string_view pattern = random.percent(20)
                                       ? random.one_of({"clz(x)", "ctz(x)"})
                                       : any_operator({Operators::bit_count}, draft.policy, random);
  define_value(draft, form(draft, pattern, {}, random.between(1, 2)),
               random.percent(70) ? kInt : palette_type(draft));
  draft.policy.constants = {random.one_of({1, 2, 5, 8}), random.one_of({16, 31, 32, 63})};
  define_local(draft);
}

void checked_arithmetic(Draft& draft) {
  Random& random = draft.random;
  const std::string_view name = random.one_of({"add", "sub", "mul", "mul"});
  Term left = expression(draft, random.between(0, 1));
  Term right = other_than(draft, left);
  Type type = random.percent(50)   ? left.type
              : random.percent(50) ? palette_type(draft)
                                   : any_plain_type(random);
  // The reference refuses a wide product that is signed, and gets one of mixed signs wrong.
  const bool may_have_sign = name != "mul" || std::max({left.type.bits, right.type.bits, type.bits}) < 128 ||
                             (left.type == type && right.type == type && type.bits == 128);
  const auto allowed = [&](const Type& own) { return own.with_sign(own.is_signed && may_have_sign); };
  left = draft.arithmetic().cast(allowed(left.type), left);
  right = draft.arithmetic().cast(allowed(right.type), right);
  type = allowed(type);
  const Term result = define_value(draft, "0", type);
  const Term flag = define_value(
      draft, fmt::format("__builtin_{}_overflow({}, {}, &{})", name, left.bare(), right.bare(), result.text),
      kInt);
  std::vector<Function::Value>& values = draft.function().values;
  Function::Value& held = values[values.size() - 2];
  held.term.usual = type.limits();
  held.is_used = random.percent(25);
  values.back().term.possible = values.back().term.usual = {0, 1};
  if (random.percent(50)) return;
  held.is_used = values.back().is_used = true;
  define_value(draft,
               form(draft, random.one_of({"c ? k : x", "c ? M : x", "c ? 0 : x", "x | -(S)c", "x + c"}),
                    {{'c', flag}, {'x', held.term}}),
               type);
}

}  // namespace emifuzz::mutators::c::generator
