#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "targets/cc/messages.h"
#include "targets/process/words.h"

/// The kinds of report that Clang's sanitizers make, and how to read and to waive them.
namespace emifuzz::targets::cc {

enum class Sanitizer : std::uint8_t {
  none,
  /// UBSan without its library: undefined behaviour calls `__emi_trap`. It is by far the cheapest.
  trap,
  address_and_undefined,
  memory,
};

/// The only kind of report that MSan makes.
inline constexpr std::string_view kUninitialised = "use-of-uninitialized-value";

/// The names of the kinds that can be waived. UBSan's are those of `-fno-sanitize`.
std::vector<std::string_view> waivable_reports();

/// The flags of a build that reports every kind but those in `waivers`.
process::Words sanitizer_flags(Sanitizer sanitizer, const process::Words& waivers);

struct SanitizerReport {
  /// Its name among `waivable_reports`; empty if it cannot be waived.
  std::string kind;
  std::string message;
  /// Where it happened, the innermost frame first.
  std::vector<Place> places;
};

/// The first report in a program's standard error that is not waived.
std::optional<SanitizerReport> first_report(std::string_view log, const process::Words& waivers);

}  // namespace emifuzz::targets::cc
