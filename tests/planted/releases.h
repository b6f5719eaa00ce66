#pragma once

namespace emifuzz::tests {

/// scripts/setup links these there, if it can get them.
inline constexpr const char* kDuckdb = EMIFUZZ_BUILD_DIR "/tests/duckdb/libduckdb.so";
inline constexpr const char* kMysql = EMIFUZZ_BUILD_DIR "/tests/mysql/bin";

}  // namespace emifuzz::tests
