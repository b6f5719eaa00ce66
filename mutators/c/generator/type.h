#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

namespace emifuzz::mutators::c::generator {

/// An `Interval` bounds a number. Its ends are exact up to 64 bits.
struct Interval {
  long double low = 0;
  long double high = 0;

  [[nodiscard]] bool holds(long double value) const { return low <= value && value <= high; }
  [[nodiscard]] bool is_within(const Interval& other) const { return other.low <= low && high <= other.high; }
  [[nodiscard]] bool overlaps(const Interval& other) const { return other.low <= high && low <= other.high; }
  [[nodiscard]] long double magnitude() const { return std::max(-low, high); }
  [[nodiscard]] Interval with(const Interval& other) const {
    return {std::min(low, other.low), std::max(high, other.high)};
  }
  [[nodiscard]] Interval clipped_to(const Interval& other) const {
    return {std::clamp(low, other.low, other.high), std::clamp(high, other.low, other.high)};
  }
};

/// A `Type` is an arithmetic type. There is no `long` and no plain `char`, which differ between machines.
struct Type {
  enum class Sort : std::uint8_t { standard, bit_precise, floating };

  /// `_Bool` is the standard type of 1 bit, and `long double` the floating type of 80.
  int bits = 32;
  bool is_signed = true;
  Sort sort = Sort::standard;

  bool operator==(const Type&) const = default;
  [[nodiscard]] bool is_floating() const { return sort == Sort::floating; }
  [[nodiscard]] bool is_boolean() const { return sort == Sort::standard && bits == 1; }
  /// The harness passes and takes only plain integers, which are the standard ones of up to 64 bits.
  [[nodiscard]] bool is_plain() const { return sort == Sort::standard && bits <= 64; }

  [[nodiscard]] std::string spelling() const;
  [[nodiscard]] Interval limits() const;
  [[nodiscard]] Type promoted() const;
  /// These three return integer types with room for a sign. A floating type counts as `int`.
  [[nodiscard]] Type with_sign(bool sign) const;
  [[nodiscard]] Type doubled() const;
  [[nodiscard]] Type halved() const;
};

inline constexpr Type kBool{1, false};
inline constexpr Type kInt{32, true};
inline constexpr Type kUnsigned{32, false};
inline constexpr Type kLongLong{64, true};
inline constexpr Type kFloat{32, true, Type::Sort::floating};
inline constexpr Type kDouble{64, true, Type::Sort::floating};
inline constexpr Type kLongDouble{80, true, Type::Sort::floating};

/// Applies the usual arithmetic conversions.
Type common_type(Type left, Type right);

/// Returns what becomes of these values when they are converted to `type`.
Interval converted(const Interval& values, const Type& type);

}  // namespace emifuzz::mutators::c::generator
