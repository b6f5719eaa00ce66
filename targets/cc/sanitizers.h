#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "targets/cc/messages.h"
#include "targets/process/words.h"

/// These functions know the kinds of report that Clang's sanitizers make, and how to read and to waive them.
namespace emifuzz::targets::cc {

enum class Sanitizer : std::uint8_t {
  none,
  /// UBSan runs without its library, and calls `__emi_trap` on undefined behaviour. It is the cheapest.
  trap,
  address_and_undefined,
  memory,
};

/// MSan makes only this kind of report.
inline constexpr std::string_view kUninitialised = "use-of-uninitialized-value";

/// Returns the names of the kinds that can be waived. UBSan's are those of `-fno-sanitize`.
std::vector<std::string_view> waivable_reports();

/// Returns the flags of a build that reports every kind but those in `waivers`.
process::Words sanitizer_flags(Sanitizer sanitizer, const process::Words& waivers);

struct SanitizerReport {
  /// The kind is among `waivable_reports`, or is empty if it cannot be waived.
  std::string kind;
  std::string message;
  /// The innermost frame comes first.
  std::vector<Place> places;
};

/// Returns the first report in a program's standard error that is not waived.
std::optional<SanitizerReport> first_report(std::string_view log, const process::Words& waivers);

}  // namespace emifuzz::targets::cc
