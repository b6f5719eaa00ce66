#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace emifuzz::oracles {

/// Says where a function or a program of a campaign comes from. Each kind has its own cost and yield.
struct CaseKind {
  enum class Origin : std::uint8_t {
    /// The generator wrote it.
    fresh,
    /// It was changed from a case of the corpus, and means something else.
    mutant,
    /// It was cut out of real code.
    real,
    seed,
  };

  Origin origin = Origin::fresh;
  /// It means the same as a source of that origin.
  bool is_variant = false;

  /// Returns the name in files and output, such as "fresh" or "fresh-variant".
  [[nodiscard]] std::string name() const {
    constexpr std::array<std::string_view, 4> kNames = {"fresh", "mutant", "real", "seed"};
    return std::string(kNames.at(static_cast<std::size_t>(origin))) + (is_variant ? "-variant" : "");
  }
  auto operator<=>(const CaseKind&) const = default;
};

/// Returns the name under which a `mutators::Emphasis` knows the kind that is called `name`.
inline std::string emphasis_key(std::string_view name) { return "kind/" + std::string(name); }

/// A `KindFigures` holds what a check spent on one kind of case, and what that brought.
struct KindFigures {
  /// This is the time for validating, deriving, building, running and confirming.
  double cpu_seconds = 0;
  /// A function or a program counts once, however many sets of flags it is built under.
  std::uint64_t compared = 0;
  std::uint64_t new_features = 0;
};

}  // namespace emifuzz::oracles
