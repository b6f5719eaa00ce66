#pragma once

#include <cstddef>

namespace emifuzz::targets::sql {

/// An engine in our own process may use this much memory. A statement that needs more gives up.
inline constexpr std::size_t kEngineMemoryBytes = std::size_t{2} << 30;

/// Call this when an engine has run out of memory. It throws `std::system_error` if the machine would not
/// give this process `kEngineMemoryBytes`, since the machine is then at fault, and not the statement.
void require_engine_memory();

}  // namespace emifuzz::targets::sql
