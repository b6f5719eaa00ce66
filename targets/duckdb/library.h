#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace emifuzz::targets::duckdb {

/// A release of DuckDB from 0.9 on, loaded at run time. It is never unloaded, so copies stay valid.
/// Debian has no duckdb.h, so the few parts of the C API that we call are declared here.
struct Library {
  /// Loads `path`, or libduckdb.so wherever the loader finds it. Throws `Unavailable`.
  static Library load(const std::string& path);

  using Handle = void*;
  /// This has the size of `duckdb_result`, which the caller must allocate.
  using Table = std::array<void*, 6>;
  /// The values of `duckdb_type` that we tell apart. All up to `decimal` can be read as text.
  // NOLINTNEXTLINE(performance-enum-size): as in the C API.
  enum class Type : int { boolean = 1, unsigned_bigint = 9, float4, float8, hugeint = 16, decimal = 19 };
  static constexpr int kSuccess = 0;

  std::string path;

  const char* (*library_version)() = nullptr;
  int (*create_config)(Handle* config) = nullptr;
  int (*set_config)(Handle config, const char* name, const char* value) = nullptr;
  void (*destroy_config)(Handle* config) = nullptr;
  int (*open_ext)(const char* path, Handle* database, Handle config, char** error) = nullptr;
  void (*close)(Handle* database) = nullptr;
  int (*connect)(Handle database, Handle* connection) = nullptr;
  void (*disconnect)(Handle* connection) = nullptr;
  void (*interrupt)(Handle connection) = nullptr;
  int (*query)(Handle connection, const char* sql, Table* table) = nullptr;
  void (*destroy_result)(Table* table) = nullptr;
  const char* (*result_error)(Table* table) = nullptr;
  std::uint64_t (*column_count)(Table* table) = nullptr;
  std::uint64_t (*row_count)(Table* table) = nullptr;
  Type (*column_type)(Table* table, std::uint64_t column) = nullptr;
  char* (*value_varchar)(Table* table, std::uint64_t column, std::uint64_t row) = nullptr;
  void (*free)(void* memory) = nullptr;
};

}  // namespace emifuzz::targets::duckdb
