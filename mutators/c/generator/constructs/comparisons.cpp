#include "mutators/c/frontend/tokens.h"
#include "mutators/c/generator/constructs.h"

namespace emifuzz::mutators::c::generator {
namespace {

Term test_of(Draft& draft, const Term& value, int base) {
  Random& random = draft.random;
  const int low = base + random.between(0, random.one_of({4, 20, 70}));
  const int length = random.one_of({1, 2, 3, 7, 9, 25, 31});
  return form(draft,
              random.one_of({"x >= a && x <= b", "(u32)(x - a) <= l", "(u8)(x - a) <= l", "(x & m) == a", "d",
                             "x == a", "x == a", "x == a"}),
              {{'x', value},
               {'a', literal(low)},
               {'b', literal(low + length)},
               {'l', literal(length)},
               {'m', literal(~random.one_of({1, 2, 32}))}});
}

Term linear_term(Draft& draft) {
  return form(draft, draft.random.one_of({"k * x", "x + z", "x - z", "(x << r) + z", "x", "k * x + m",
                                          "k * x - m", "k * x + p"}));
}

}  // namespace

/// Writes minima and maxima of minima and maxima, whose limits are close, equal or crossed.
void clamp(Draft& draft) {
  Random& random = draft.random;
  const bool has_constant_limits = random.percent(70);
  if (!has_constant_limits) draft.policy.variables = std::max(draft.policy.variables, 3);
  const std::int64_t base = random.pick(draft.policy.constants);
  const auto limit = [&] {
    return has_constant_limits ? literal(base + random.one_of({-1, 0, 0, 1, 1, 9})) : variable(draft);
  };
  const Term first = variable(draft);
  Term value = first;
  for (int count = random.one_of({2, 2, 3}); count > 0; --count) {
    const Term bound = limit();
    // Testing the first value in place of the latest is the same thing only if the limits are in order.
    const Term test = draft.arithmetic().binary(random.one_of({"<", "<=", ">", ">="}),
                                                random.percent(65) ? first : value, bound);
    const Term other = random.percent(80) ? bound : limit();
    value = random.percent(60) ? draft.arithmetic().select(test, other, value)
                               : draft.arithmetic().select(test, value, other);
    if (count > 1 && random.percent(30)) value = name_value(draft, value, palette_type(draft));
  }
  define_value(draft, value, value.type);
}

/// Writes comparisons of one value that choose among a few others, mostly the things just compared. That
/// makes minima, maxima and clamps, and their near misses.
void selection(Draft& draft) {
  Random& random = draft.random;
  const Arithmetic arithmetic = draft.arithmetic();
  Term subject = expression(draft, random.percent(70) ? 0 : 1);
  enum class Style : std::uint8_t { returns, assignments, conditionals };
  const auto style = static_cast<Style>(random.between(draft.function().loops.empty() ? 0 : 1, 2));
  std::optional<Place> result;
  if (style == Style::assignments) {
    result = new_accumulator(draft);
    draft.line("{};", assignment(draft, *result, subject));
    subject = result->value;
  }
  std::vector<std::pair<Term, Term>> choices;
  for (int count = random.one_of({1, 2, 2, 2, 3}); count > 0; --count) {
    const Term left = random.percent(75) ? subject : expression(draft, random.between(0, 1));
    const Term right =
        !left.is_leaf() && random.percent(50) ? near_copy(draft, left) : other_than(draft, left);
    const Term test =
        random.percent(85) ? arithmetic.binary(any_comparison(draft), left, right) : condition(draft, 2);
    Term value = random.percent(25) ? (random.percent(60) ? operand(draft) : expression(draft, 1))
                 : !result && random.percent(35) ? left
                                                 : right;
    if (random.percent(15)) value = near_copy(draft, value);
    if (style == Style::returns) draft.line("if ({}) return {};", test.bare(), value.bare());
    if (style == Style::assignments)
      draft.line("if ({}) {};", test.bare(), assignment(draft, *result, value));
    if (style == Style::conditionals) choices.emplace_back(test, value);
    cold_code(draft);
  }
  Term last = random.percent(75) ? subject : operand(draft);
  for (const auto& [test, value] : choices) last = arithmetic.select(test, value, last);
  if (random.percent(30))
    last = form(draft, random.one_of({"x + z", "x * z", "x / z", "x & z", "x - z", "x == z", "x < z"}),
                {{'x', last}});
  define_value(draft, last, last.type);
  if (result && result->object->storage == Storage::local && mentions(last.text, result->lvalue))
    result->object->is_written = false;
}

/// Writes many tests of one value, which become a single range, a bit test or a table.
void range_test(Draft& draft) {
  Random& random = draft.random;
  const int base = random.one_of({0, 0, -40, 32, 100, 230});
  draft.policy.constants = {base + 1, base + 9, base + 33, base + 60};
  const Term value = random.percent(75) ? variable(draft) : define_value(draft, expression(draft, 1));
  if (random.percent(30) && draft.function().loops.empty()) leave(draft);
  const bool is_negated = random.percent(35);
  const bool is_eager = random.percent(35);
  std::optional<Term> tests;
  for (int count = random.between(2, 6); count > 0; --count) {
    Term test = test_of(draft, value, base);
    if (is_negated != random.percent(10)) test = draft.arithmetic().unary("!", test);
    const std::string join(is_eager ? 1 : 2, is_negated != random.percent(12) ? '&' : '|');
    tests = tests ? draft.arithmetic().binary(join, *tests, test) : test;
  }
  define_value(draft, random.percent(60) ? *tests : form(draft, "c ? x : k", {{'c', *tests}}, 2), kInt);
}

/// Writes inequalities between linear terms, where each tells the optimiser something about the next.
void inequalities(Draft& draft) {
  Random& random = draft.random;
  const auto inequality = [&] {
    const Term left = random.percent(50) ? variable(draft) : linear_term(draft);
    const Term right = other_than(draft, left);
    return draft.arithmetic().binary(random.one_of({"<", "<=", ">", ">=", ">=", "!="}), left, right);
  };
  for (int count = random.between(2, 5); count > 0; --count) {
    const int kind = random.between(0, 5);
    if (kind < 3) define_value(draft, linear_term(draft));
    if (kind == 3 || kind == 4) draft.line("if ({}) return {};", inequality().bare(), count + 1);
    if (kind == 5) {
      const Term test = inequality();
      const Term value = linear_term(draft);
      draft.line("if ({}) {};", test.bare(), assignment(draft, any_place(draft, any_target(draft)), value));
    }
  }
  define_value(draft, inequality(), kInt);
}

}  // namespace emifuzz::mutators::c::generator
