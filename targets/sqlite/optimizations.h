#pragma once

#include <string>

namespace emifuzz::targets::sqlite {

inline constexpr unsigned kOptimizationBits = 32;

/// The name in SQLite's source of one bit of SQLITE_TESTCTRL_OPTIMIZATIONS, in the release with this
/// `sqlite3_libversion_number`.
std::string optimization_name(unsigned bit, int version);

}  // namespace emifuzz::targets::sqlite
