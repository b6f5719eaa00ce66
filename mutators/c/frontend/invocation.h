#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mutators/c/frontend/parse.h"

namespace clang {
class FrontendAction;
class PresumedLoc;
}  // namespace clang

namespace emifuzz::mutators::c {

struct Diagnostic {
  /// This is an offset into the text, or `kNone` for a place in a header.
  std::size_t offset = kNone;
  Location location;
  /// A warning has the name of its option here, without the -W.
  std::string_view option;
  std::string message;
};

struct Diagnostics {
  std::optional<Diagnostic> error;
  std::vector<Diagnostic> warnings;
};

/// Runs an action of Clang's front end on `text`, as if that were the file at the absolute `path`.
Diagnostics run_frontend(std::unique_ptr<clang::FrontendAction> action, const std::string& text,
                         const std::string& path, const ParseOptions& options);

/// `path` is that of the text itself, whose lines have no file in a `Location`.
Location location_of(const clang::PresumedLoc& place, std::string_view path);

}  // namespace emifuzz::mutators::c
