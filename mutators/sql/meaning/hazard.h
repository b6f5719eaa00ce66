#pragma once

#include <string>
#include <string_view>

namespace emifuzz::mutators::sql {

/// A hazard says why a query may have more than one right result, or a meaning that emifuzz does not know.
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

inline constexpr std::string_view kVolatile = "a function that may differ from call to call";

}  // namespace emifuzz::mutators::sql
