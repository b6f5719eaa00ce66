#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mutators/c/generator/type.h"

namespace emifuzz::mutators::c::generator {

struct Object;

/// A `Term` is a typed expression without side effects.
struct Term {
  static constexpr int kInexact = 1000;

  /// The text is one operand as it stands: a name, an element, a call, or anything in parentheses.
  std::string text;
  Type type;
  /// The value lies in `possible` on every input, and in `usual` on most of those that are small.
  Interval possible;
  Interval usual;
  /// This is an operator such as "+", "neg", "?:" or "cast", a built-in, "constant", or "" for a variable.
  std::string operation;
  std::shared_ptr<const std::vector<Term>> parts;
  /// A variable that lies in an object names it.
  const Object* object = nullptr;
  /// A floating-point value has at most this many binary places.
  int fraction_bits = 0;

  [[nodiscard]] std::span<const Term> operands() const { return parts ? *parts : std::span<const Term>(); }
  [[nodiscard]] bool is_constant() const { return operation == "constant"; }
  [[nodiscard]] bool is_leaf() const { return !parts; }
  /// Returns the text without the parentheses around it.
  [[nodiscard]] std::string bare() const;
};

/// Returns a variable that may hold any value of its type, and on small inputs holds a small one.
Term unknown(std::string text, Type type);
Term literal(std::int64_t value);
Term literal(std::uint64_t value, Type type);
/// The value must be a whole number of quarters.
Term real_literal(double value, Type type);

/// `Arithmetic` builds terms by the rules of C. Any operator takes any types, since it converts what does not
/// fit. Where an operation may be undefined it puts one that is not, such as the same in unsigned arithmetic.
struct Arithmetic {
  /// This says when an operation is made safe. An optimiser assumes more of one that is not, and UBSan drops
  /// the inputs on which it is undefined.
  enum class Caution : std::uint8_t { if_usually_undefined, if_undefined_on_small_inputs, if_ever_undefined };

  [[nodiscard]] Term cast(const Type& type, const Term& value) const;
  /// The operator is "neg", "~" or "!".
  [[nodiscard]] Term unary(std::string_view name, const Term& value) const;
  [[nodiscard]] Term binary(std::string_view name, const Term& left, const Term& right) const;
  [[nodiscard]] Term select(const Term& condition, const Term& yes, const Term& no) const;
  /// The name is that of a built-in on bits, without prefix or suffix, such as "popcount".
  [[nodiscard]] Term builtin(std::string_view name, const Term& value) const;
  /// Returns the greatest or the least value of an integer type.
  [[nodiscard]] Term limit(const Type& type, bool is_greatest) const;

  /// Builds a term anew from the top down, with whatever `replace` gives in place of a part.
  [[nodiscard]] Term rebuilt(const Term& term,
                             const std::function<std::optional<Term>(const Term&)>& replace) const;

  Caution caution = Caution::if_usually_undefined;
  /// The compiler has built-ins such as `__builtin_popcountg`, which take any width.
  bool has_generic_builtins = false;

 private:
  [[nodiscard]] bool must_guard(const Term& term, const Interval& valid) const;
  [[nodiscard]] Term as_integer(const Term& value) const;
  [[nodiscard]] Term shift(std::string_view name, const Term& value, Term count) const;
  [[nodiscard]] Term real_binary(std::string_view name, const Term& left, const Term& right) const;
};

}  // namespace emifuzz::mutators::c::generator
