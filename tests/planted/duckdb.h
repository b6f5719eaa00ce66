#pragma once

namespace emifuzz::tests {

/// scripts/setup links it there, if it can get it.
inline constexpr const char* kDuckdb = EMIFUZZ_BUILD_DIR "/tests/duckdb/libduckdb.so";

}  // namespace emifuzz::tests
