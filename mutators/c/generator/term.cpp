#include "mutators/c/generator/term.h"

#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "mutators/c/frontend/tokens.h"

namespace emifuzz::mutators::c::generator {
namespace {

constexpr Interval kSmallValues{-128, 128};

template <typename Operation>
Interval over_corners(const Interval& left, const Interval& right, Operation operation) {
  const auto [low, high] = std::minmax({operation(left.low, right.low), operation(left.low, right.high),
                                        operation(left.high, right.low), operation(left.high, right.high)});
  return {low, high};
}

/// Returns the exact results of an operator, as if no type limited them.
Interval results_of(std::string_view name, const Interval& left, const Interval& right) {
  using Real = long double;
  if (name == "+") return {left.low + right.low, left.high + right.high};
  if (name == "-") return {left.low - right.high, left.high - right.low};
  if (name == "*") return over_corners(left, right, std::multiplies());
  if (name == "<<")
    return over_corners(left, right, [](Real x, Real n) { return std::ldexp(x, static_cast<int>(n)); });
  if (name == ">>")
    return over_corners(left, right,
                        [](Real x, Real n) { return std::floor(std::ldexp(x, -static_cast<int>(n))); });
  if (name == "/" && !right.holds(0))
    return over_corners(left, right, [](Real x, Real y) { return std::trunc(x / y); });
  if (name == "/") return {left.low >= 0 && right.low >= 0 ? 0 : -left.magnitude(), left.magnitude()};
  if (name == "%") {
    const Real most = std::clamp(right.magnitude() - 1, Real{0}, left.magnitude());
    return {left.low < 0 ? -most : 0, most};
  }
  if (name == "&" && (left.low >= 0 || right.low >= 0))
    return {0, left.low < 0 ? right.high : right.low < 0 ? left.high : std::min(left.high, right.high)};
  const Interval both = left.with(right);
  const Real size = std::ldexp(Real{1}, std::ilogb(std::max({-both.low - 1, both.high, Real{0.5}})) + 1);
  return {both.low < 0 ? -size : 0, size - 1};
}

Term node(std::string text, std::string_view operation, Type type, Interval possible, Interval usual,
          std::vector<Term> operands) {
  return {std::move(text),
          type,
          possible,
          usual,
          std::string(operation),
          std::make_shared<const std::vector<Term>>(std::move(operands))};
}

Term infix(std::string_view name, const Term& left, const Term& right, Type type, Interval possible,
           Interval usual) {
  return node(fmt::format("({} {} {})", left.text, name, right.text), name, type, possible, usual,
              {left, right});
}

/// An unsigned result wraps around. A signed one that does not fit is undefined, and never compared.
Term within_type(Term term) {
  for (Interval* values : {&term.possible, &term.usual})
    *values = term.type.is_signed ? values->clipped_to(term.type.limits()) : converted(*values, term.type);
  return term;
}

bool is_odd(const Term& term) {
  if (term.is_constant()) return std::fmod(term.possible.low, 2) != 0;
  return term.operation == "|" && is_odd(term.operands()[1]);
}

}  // namespace

std::string Term::bare() const {
  const bool is_wrapped = parts && text.starts_with('(');
  return is_wrapped ? text.substr(1, text.size() - 2) : text;
}

Term unknown(std::string text, Type type) {
  return {.text = std::move(text),
          .type = type,
          .possible = type.limits(),
          .usual = kSmallValues.clipped_to(type.limits()),
          .fraction_bits = type.is_floating() ? Term::kInexact : 0};
}

Term literal(std::int64_t value) {
  if (value > INT32_MAX && value <= UINT32_MAX) return literal(static_cast<std::uint64_t>(value), kUnsigned);
  const Interval exactly{static_cast<long double>(value), static_cast<long double>(value)};
  const Type type = exactly.is_within(kInt.limits()) ? kInt : kLongLong;
  const char* suffix = type == kInt ? "" : "LL";
  // The lowest value of a type has no literal of its own.
  const std::string text = exactly.low == type.limits().low ? fmt::format("({}{} - 1)", value + 1, suffix)
                           : value < 0                      ? fmt::format("({}{})", value, suffix)
                                                            : fmt::format("{}{}", value, suffix);
  return {text, type, exactly, exactly, "constant"};
}

Term literal(std::uint64_t value, Type type) {
  const Interval exactly{static_cast<long double>(value), static_cast<long double>(value)};
  const bool is_long = type.bits > 32;
  return {fmt::format("{:#x}{}", value, is_long ? "ull" : "u"),
          {is_long ? 64 : 32, false},
          exactly,
          exactly,
          "constant"};
}

Term real_literal(double value, Type type) {
  const std::string digits = fmt::format("{:.2f}{}", value,
                                         type == kFloat    ? "f"
                                         : type == kDouble ? ""
                                                           : "L");
  return {.text = std::signbit(value) ? "(" + digits + ")" : digits,
          .type = type,
          .possible = {value, value},
          .usual = {value, value},
          .operation = "constant",
          .fraction_bits = value == std::trunc(value) ? 0 : 2};
}

bool Arithmetic::must_guard(const Term& term, const Interval& valid) const {
  if (caution == Caution::if_usually_undefined) return !term.usual.overlaps(valid);
  return !(caution == Caution::if_ever_undefined ? term.possible : term.usual).is_within(valid);
}

Term Arithmetic::as_integer(const Term& value) const {
  return value.type.is_floating() ? cast(value.usual.is_within(kInt.limits()) ? kInt : kLongLong, value)
                                  : value;
}

Term Arithmetic::cast(const Type& type, const Term& value) const {
  if (type == value.type) return value;
  // A conversion between a floating type and an integer is undefined where the value does not fit.
  const bool may_not_fit = value.type.is_floating() ? !type.is_floating() && !type.is_boolean() &&
                                                          !value.usual.is_within(type.limits())
                                                    : type == kFloat && value.type.bits > 127;
  if (may_not_fit && type != kLongLong) return cast(type, cast(kLongLong, value));
  const auto values = [&](Interval from) {
    if (value.type.is_floating() && !type.is_floating()) from = {std::floor(from.low), std::ceil(from.high)};
    return converted(from, type);
  };
  Term result = node(fmt::format("(({}){})", type.spelling(), value.text), "cast", type,
                     values(value.possible), values(value.usual), {value});
  if (type.is_floating()) result.fraction_bits = value.fraction_bits;
  return result;
}

Term Arithmetic::unary(std::string_view name, const Term& value) const {
  if (name == "!") return node("(!" + value.text + ")", name, kInt, {0, 1}, {0, 1}, {value});
  if (name == "~" && value.type.is_floating()) return unary(name, as_integer(value));
  const Type type = value.type.promoted();
  const Interval from = name == "neg"    ? Interval{0, 0}
                        : type.is_signed ? Interval{-1, -1}
                                         : Interval{type.limits().high, type.limits().high};
  Term result = node(fmt::format("({}{})", name == "neg" ? "-" : "~", value.text), name, type,
                     results_of("-", from, value.possible), results_of("-", from, value.usual), {value});
  result.fraction_bits = value.fraction_bits;
  if (name == "neg" && type.is_signed && !type.is_floating() && must_guard(result, type.limits()))
    return cast(type, unary(name, cast(type.with_sign(false), value)));
  return within_type(result);
}

Term Arithmetic::shift(std::string_view name, const Term& value, Term count) const {
  const Type type = value.type.promoted();
  const Interval counts{0, static_cast<long double>(type.bits - 1)};
  if (must_guard(count, counts)) {
    count = count.is_constant()
                ? literal(static_cast<std::int64_t>(std::fmod(count.possible.magnitude(), type.bits)))
            : std::has_single_bit(static_cast<unsigned>(type.bits))
                ? binary("&", count, literal(type.bits - 1))
                : binary("%", cast(kUnsigned, count), literal(type.bits));
  }
  const Term result =
      infix(name, value, count, type, results_of(name, value.possible, count.possible.clipped_to(counts)),
            results_of(name, value.usual, count.usual.clipped_to(counts)));
  if (name == "<<" && type.is_signed && must_guard(result, {0, type.limits().high}))
    return cast(type, shift(name, cast(type.with_sign(false), value), count));
  return within_type(result);
}

/// A compiler may fuse a product with a sum and round only once. That cannot show if the product is exact.
Term Arithmetic::real_binary(std::string_view name, const Term& left, const Term& right) const {
  const Type type = common_type(left.type, right.type);
  int fraction_bits = std::max(left.fraction_bits, right.fraction_bits);
  if (name == "*") {
    fraction_bits = left.fraction_bits + right.fraction_bits;
    const long double largest = results_of(name, left.possible, right.possible).magnitude();
    if (std::ldexp(largest, fraction_bits) >= std::ldexp(1.0L, type == kFloat ? 24 : 53))
      return real_binary("+", left, right);
  }
  if (name == "/") {
    if (!right.is_constant() || right.possible.magnitude() < 1) return real_binary("-", left, right);
    fraction_bits = Term::kInexact;
  }
  const auto values = [&](const Interval& one, const Interval& other) {
    return name == "/" ? Interval{-one.magnitude(), one.magnitude()} : results_of(name, one, other);
  };
  Term result =
      infix(name, left, right, type, values(left.possible, right.possible), values(left.usual, right.usual));
  result.fraction_bits = fraction_bits;
  return within_type(result);
}

Term Arithmetic::binary(std::string_view name, const Term& left, const Term& right) const {
  if (name == "&&" || name == "||") return infix(name, left, right, kInt, {0, 1}, {0, 1});
  if (name == "<<" || name == ">>") return shift(name, as_integer(left), as_integer(right));
  const Type type = common_type(left.type, right.type);
  if (type == kFloat && std::max(left.type.bits, right.type.bits) > 127)
    return binary(name, cast(type, left), cast(type, right));
  if (is_among(name, {"<", "<=", ">", ">=", "==", "!="}))
    return infix(name, left, right, kInt, {0, 1}, {0, 1});
  if (type.is_floating())
    return is_among(name, {"+", "-", "*", "/"}) ? real_binary(name, left, right)
                                                : binary(name, as_integer(left), as_integer(right));

  if ((name == "/" || name == "%") && !is_odd(right)) {
    const Interval& divisors = caution == Caution::if_ever_undefined ? right.possible : right.usual;
    if (caution == Caution::if_usually_undefined ? divisors.magnitude() == 0 : divisors.holds(0))
      return binary(name, left, right.is_constant() ? literal(3) : binary("|", right, literal(1)));
  }
  const Term result = infix(name, left, right, type,
                            results_of(name, converted(left.possible, type), converted(right.possible, type)),
                            results_of(name, converted(left.usual, type), converted(right.usual, type)));
  if (type.is_signed && is_among(name, {"+", "-", "*"}) && must_guard(result, type.limits()))
    return cast(type, binary(name, cast(type.with_sign(false), left), right));
  return within_type(result);
}

Term Arithmetic::select(const Term& condition, const Term& yes, const Term& no) const {
  const Type type = common_type(yes.type, no.type);
  if (type == kFloat && std::max(yes.type.bits, no.type.bits) > 127)
    return select(condition, cast(type, yes), cast(type, no));
  Term result = node(fmt::format("({} ? {} : {})", condition.text, yes.text, no.text), "?:", type,
                     converted(yes.possible.with(no.possible), type),
                     converted(yes.usual.with(no.usual), type), {condition, yes, no});
  result.fraction_bits = std::max(yes.fraction_bits, no.fraction_bits);
  return result;
}

Term Arithmetic::builtin(std::string_view name, const Term& value) const {
  const Term operand = as_integer(value);
  const int bits = operand.type.bits;
  if (name == "bswap") {
    const Type type{bits <= 16 ? 16 : bits <= 32 ? 32 : 64, false};
    return node(fmt::format("__builtin_bswap{}({})", type.bits, operand.bare()), name, type, type.limits(),
                type.limits(), {operand});
  }
  const Interval counts{0, static_cast<long double>(std::max(bits, 64))};
  // Clang lacks the generic forms of the other three.
  if (has_generic_builtins && !operand.type.is_plain() && is_among(name, {"popcount", "clz", "ctz"})) {
    const std::string of_zero = name == "popcount" ? "" : fmt::format(", {}", bits);
    return node(fmt::format("__builtin_{}g({}{})", name, cast(operand.type.with_sign(false), operand).bare(),
                            of_zero),
                name, kInt, counts, counts, {operand});
  }
  return node(fmt::format("__builtin_{}{}({})", name, bits > 32 ? "ll" : "", operand.bare()), name, kInt,
              counts, counts, {operand});
}

Term Arithmetic::limit(const Type& type, bool is_greatest) const {
  const long double value = is_greatest ? type.limits().high : type.limits().low;
  if (Interval{value, value}.is_within(kLongLong.limits())) return literal(static_cast<std::int64_t>(value));
  const Term ones = cast(type.with_sign(false), literal(-1));
  const Term greatest = type.is_signed ? cast(type, binary(">>", ones, literal(1))) : ones;
  return is_greatest ? greatest : unary("~", greatest);
}

Term Arithmetic::rebuilt(const Term& term,
                         const std::function<std::optional<Term>(const Term&)>& replace) const {
  if (std::optional<Term> other = replace(term)) return std::move(*other);
  std::vector<Term> parts;
  for (const Term& operand : term.operands()) parts.push_back(rebuilt(operand, replace));
  if (parts.empty()) return term;
  if (parts.size() == 3) return select(parts[0], parts[1], parts[2]);
  if (parts.size() == 2) return binary(term.operation, parts[0], parts[1]);
  if (term.operation == "cast") return cast(term.type, parts[0]);
  return is_among(term.operation, {"neg", "~", "!"}) ? unary(term.operation, parts[0])
                                                     : builtin(term.operation, parts[0]);
}

}  // namespace emifuzz::mutators::c::generator
