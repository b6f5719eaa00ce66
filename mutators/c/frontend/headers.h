#pragma once

#include <string>

#include "mutators/c/frontend/parse.h"

namespace emifuzz::mutators::c {

/// Returns the file at `path`, whose contents are `text`, with the headers of its own project in the place of
/// their #include lines. All conditionals and macros stay, and #line directives keep each line's file and
/// number. Those call the file itself `name`. Throws `InputError`.
std::string with_headers_inlined(const std::string& text, const std::string& path, const std::string& name,
                                 const ParseOptions& options);

/// Returns a file's name for messages and #line directives: relative, if it lies below the current folder.
std::string display_path(const std::string& path);

}  // namespace emifuzz::mutators::c
