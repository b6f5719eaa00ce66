#include "targets/cc/sanitizers.h"

#include <algorithm>
#include <array>

#include <llvm/ADT/StringRef.h>

namespace emifuzz::targets::cc {
namespace {

using process::Words;

/// A `Check` is one check of UBSan: its name on the command line, and the start of its name in a report.
struct Check {
  std::string_view name;
  std::string_view reported;
};

constexpr std::array<Check, 20> kUndefinedChecks = {{
    {"alignment", "misaligned-pointer-use"},
    {"alignment", "alignment-assumption"},
    {"array-bounds", "out-of-bounds-index"},
    {"bool", "invalid-bool-load"},
    {"builtin", "invalid-builtin-use"},
    {"enum", "invalid-enum-load"},
    {"float-cast-overflow", "float-cast-overflow"},
    {"function", "function-type-mismatch"},
    {"integer-divide-by-zero", "integer-divide-by-zero"},
    {"nonnull-attribute", "invalid-null-argument"},
    {"null", "null-pointer-use"},
    {"pointer-overflow", "nullptr-"},
    {"pointer-overflow", "pointer-overflow"},
    {"returns-nonnull-attribute", "invalid-null-return"},
    {"shift-base", "invalid-shift-base"},
    {"shift-exponent", "invalid-shift-exponent"},
    {"shift", "invalid-shift"},
    {"signed-integer-overflow", "signed-integer-overflow"},
    {"unreachable", "unreachable-call"},
    {"vla-bound", "non-positive-vla-index"},
}};

/// ASan can go on after these errors.
constexpr std::array<std::string_view, 10> kAddressErrors = {
    "dynamic-stack-buffer-overflow", "global-buffer-overflow", "heap-buffer-overflow",
    "heap-use-after-free",           "memcpy-param-overlap",   "stack-buffer-overflow",
    "stack-buffer-underflow",        "stack-use-after-return", "stack-use-after-scope",
    "strcpy-param-overlap"};

std::string kind_of(std::string_view reported) {
  for (const Check& check : kUndefinedChecks)
    if (reported.starts_with(check.reported)) return std::string(check.name);
  const bool is_known = reported == kUninitialised || std::ranges::count(kAddressErrors, reported) != 0;
  return std::string(is_known ? reported : "");
}

/// Reads a report from the text up to the end of its summary line.
SanitizerReport read_report(std::string_view text, const std::string& reported) {
  SanitizerReport report{kind_of(reported), capture(text, ": runtime error: (.*)")};
  if (report.message.empty()) report.message = reported;
  for (const std::string_view line : process::lines_of(text)) {
    std::string place = capture(line, "^(.*): runtime error: ");
    if (place.empty()) place = capture(line, "^ +#[0-9]+ 0x[0-9a-f]+ in [^ ]+ (.*)");
    if (const Place found = place_in(place); found.line != 0) report.places.push_back(found);
  }
  return report;
}

}  // namespace

std::vector<std::string_view> waivable_reports() {
  std::vector<std::string_view> names;
  for (const Check& check : kUndefinedChecks)
    if (names.empty() || names.back() != check.name) names.push_back(check.name);
  names.insert(names.end(), kAddressErrors.begin(), kAddressErrors.end());
  names.push_back(kUninitialised);
  return names;
}

Words sanitizer_flags(Sanitizer sanitizer, const Words& waivers) {
  if (sanitizer == Sanitizer::none) return {};
  // Reports then name each file as the program's #line directives do.
  const Words debugging = {"-gline-tables-only", "-fdebug-compilation-dir=."};
  if (sanitizer == Sanitizer::memory) return process::concatenate({"-fsanitize=memory"}, debugging);
  // Drivers call what they test through pointers of one type.
  Words flags = {"-fsanitize=undefined", "-fno-sanitize=function", "-fsanitize-trap=undefined",
                 "-ftrap-function=__emi_trap"};
  if (sanitizer == Sanitizer::address_and_undefined)
    flags = process::concatenate({"-fsanitize=address,undefined", "-fno-sanitize-recover=all"}, debugging);
  for (const std::string& name : waivers) {
    if (std::ranges::count(kUndefinedChecks, name, &Check::name) != 0) {
      flags.push_back("-fno-sanitize=" + name);
    } else if (name != kUninitialised && sanitizer == Sanitizer::address_and_undefined) {
      flags.emplace_back("-fsanitize-recover=address");
    }
  }
  return flags;
}

std::optional<SanitizerReport> first_report(std::string_view log, const Words& waivers) {
  for (llvm::StringRef rest = log;;) {
    const std::size_t summary = rest.find("SUMMARY: ");
    if (summary == llvm::StringRef::npos) return std::nullopt;
    const llvm::StringRef text = rest.take_front(rest.find('\n', summary));
    rest = rest.drop_front(text.size());
    const std::string reported = capture(text.drop_front(summary), "^SUMMARY: [A-Za-z]+Sanitizer: ([^ ]+)");
    if (reported.empty()) continue;
    SanitizerReport report = read_report(text, reported);
    if (std::ranges::count(waivers, report.kind) == 0) return report;
  }
}

}  // namespace emifuzz::targets::cc
