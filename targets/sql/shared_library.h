#pragma once

#include <string>
#include <string_view>

namespace emifuzz::targets::sql {

/// Loads an engine's library for good, and returns its handle for `dlsym`. A release that brings a newer C++
/// runtime than ours gets that. Messages call the library `title`. Throws `Unavailable` if the file is at
/// fault, and `std::runtime_error` if the machine is.
void* load_library(const std::string& file, std::string_view title);

}  // namespace emifuzz::targets::sql
