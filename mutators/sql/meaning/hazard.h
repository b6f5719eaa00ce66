#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace emifuzz::mutators::sql {

/// A hazard says why a query may have more than one right result.
struct Hazard {
  /// The reason is one of a few fixed phrases, as they are counted. It is empty if there is no hazard.
  std::string_view reason;
  /// This names the function, the name or the expression at fault. It may be empty.
  std::string culprit;

  [[nodiscard]] bool empty() const { return reason.empty(); }
  [[nodiscard]] std::string text() const {
    return std::string(reason) + (culprit.empty() ? "" : ": " + culprit);
  }
};

/// Says how much of a query emifuzz reads as the engine does. Each relation needs one of these at least.
enum class Understanding : std::uint8_t {
  /// The query may only run as it stands: under other plans, on other storage, or inside another query.
  text,
  /// Its clauses, joins and conditions are known, but not every name, type and function in them.
  clauses,
  types,
};

/// A limit keeps a query from the relations that need more understanding, and says why.
struct Limit {
  Understanding understanding = Understanding::types;
  Hazard cause;

  void lower_to(const Limit& other) {
    if (other.understanding < understanding) *this = other;
  }
};

inline constexpr std::string_view kVolatile = "a function that may differ from call to call";
inline constexpr std::string_view kWriting = "a function that may change the database";
inline constexpr std::string_view kBeyondParser = "syntax that is beyond the parser";
inline constexpr std::string_view kPresentTime = "a string that may stand for the current time";
inline constexpr std::string_view kChoiceBeyondParser =
    "syntax beyond the parser may leave the engine a choice";
inline constexpr std::string_view kUnreadDefinition =
    "a table or view whose definition emifuzz cannot follow";

}  // namespace emifuzz::mutators::sql
