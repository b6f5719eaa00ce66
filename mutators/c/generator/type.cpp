#include "mutators/c/generator/type.h"

#include <cmath>
#include <utility>

#include <fmt/format.h>

namespace emifuzz::mutators::c::generator {

std::string Type::spelling() const {
  if (is_floating()) return bits == 32 ? "float" : bits == 64 ? "double" : "long double";
  const std::string sign = is_signed ? "" : "unsigned ";
  if (sort == Sort::bit_precise) return fmt::format("{}_BitInt({})", sign, bits);
  switch (bits) {
    case 1: return "_Bool";
    case 8: return is_signed ? "signed char" : "unsigned char";
    case 16: return sign + "short";
    case 32: return is_signed ? "int" : "unsigned";
    case 64: return sign + "long long";
    default: return sign + "__int128";
  }
}

Interval Type::limits() const {
  if (is_floating()) return {-1e38L, 1e38L};
  const long double size = std::ldexp(1.0L, is_signed ? bits - 1 : bits);
  return {is_signed ? -size : 0, std::min(size - 1, std::nextafter(size, 0.0L))};
}

Type Type::promoted() const { return sort == Sort::standard && bits < 32 ? kInt : *this; }

Type Type::with_sign(bool sign) const {
  if (is_floating()) return {32, sign};
  if (is_boolean()) return {8, sign};
  return {sign ? std::max(bits, 2) : bits, sign, sort};
}

Type Type::doubled() const {
  const Type integer = with_sign(is_signed);
  return integer.bits > 128
             ? integer
             : Type{std::min(2 * integer.bits, sort == Sort::standard ? 128 : 256), is_signed, integer.sort};
}

Type Type::halved() const {
  const Type integer = with_sign(is_signed);
  return integer.bits < 16 ? integer : Type{integer.bits / 2, is_signed, integer.sort};
}

Type common_type(Type left, Type right) {
  left = left.promoted();
  right = right.promoted();
  if (left.is_floating() != right.is_floating()) return left.is_floating() ? left : right;
  const auto rank = [](const Type& type) { return std::pair(type.bits, type.sort == Type::Sort::standard); };
  if (rank(left) < rank(right)) std::swap(left, right);
  if (left.bits == right.bits) left.is_signed = left.is_signed && right.is_signed;
  return left;
}

Interval converted(const Interval& values, const Type& type) {
  return values.is_within(type.limits()) ? values : type.limits();
}

}  // namespace emifuzz::mutators::c::generator
