#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace emifuzz::targets::duckdb {

/// A release of DuckDB from 0.9 on, loaded at run time. It is never unloaded, so copies stay valid.
/// Debian has no duckdb.h, so the few parts of the C API that we call are declared here.
struct Library {
  /// Loads `path`, or libduckdb.so wherever the loader finds it. Throws `Unavailable`.
  static Library load(const std::string& path);

  using Handle = void*;
  /// This has the size of `duckdb_result`, which the caller must allocate.
  using Table = std::array<void*, 6>;
  /// These are the values of `duckdb_type` that we can read.
  // NOLINTNEXTLINE(performance-enum-size): as in the C API.
  enum class Type : int {
    boolean = 1,
    tinyint,
    smallint,
    integer,
    bigint,
    utinyint,
    usmallint,
    uinteger,
    ubigint,
    float4,
    float8,
    timestamp,
    date,
    time,
    interval,
    hugeint,
    varchar,
    blob,
    decimal,
    timestamp_s,
    timestamp_ms,
    timestamp_ns,
    enumeration,
    list,
    structure,
    map,
    uuid,
    tagged_union,
    bit,
    time_tz,
    timestamp_tz,
    uhugeint,
    array,
    null = 36,
    time_ns = 39
  };
  struct Date {
    std::int32_t year;
    std::int8_t month;
    std::int8_t day;
  };
  static constexpr int kSuccess = 0;

  /// Says whether this release has a setting. Opening a database fails with one that it lacks.
  [[nodiscard]] bool has_setting(std::string_view name) const;
  /// Returns the next chunk of a result, of which `count` have been read, or null at its end.
  [[nodiscard]] Handle next_chunk(const Table& table, std::uint64_t count) const {
    return fetch_chunk != nullptr ? fetch_chunk(table) : result_get_chunk(table, count);
  }

  std::string path;
  /// The address 0 of the file lies here.
  void* base = nullptr;

  const char* (*library_version)() = nullptr;
  std::size_t (*config_count)() = nullptr;
  int (*get_config_flag)(std::size_t index, const char** name, const char** description) = nullptr;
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

  Type (*get_type_id)(Handle type) = nullptr;
  Type (*enum_internal_type)(Handle type) = nullptr;
  char* (*enum_dictionary_value)(Handle type, std::uint64_t index) = nullptr;
  std::uint64_t (*struct_type_child_count)(Handle type) = nullptr;
  Type (*decimal_internal_type)(Handle type) = nullptr;
  std::uint8_t (*decimal_scale)(Handle type) = nullptr;
  void (*destroy_logical_type)(Handle* type) = nullptr;
  /// DuckDB 1.0 brought the first of these two, and deprecated the second. One of them is null.
  Handle (*fetch_chunk)(Table table) = nullptr;
  Handle (*result_get_chunk)(Table table, std::uint64_t index) = nullptr;
  void (*destroy_data_chunk)(Handle* chunk) = nullptr;
  std::uint64_t (*data_chunk_get_size)(Handle chunk) = nullptr;
  Handle (*data_chunk_get_vector)(Handle chunk, std::uint64_t column) = nullptr;
  Handle (*vector_get_column_type)(Handle vector) = nullptr;
  Handle (*list_vector_get_child)(Handle vector) = nullptr;
  Handle (*struct_vector_get_child)(Handle vector, std::uint64_t index) = nullptr;
  /// These two are null before DuckDB 0.10, which has no arrays.
  Handle (*array_vector_get_child)(Handle vector) = nullptr;
  std::uint64_t (*array_type_array_size)(Handle type) = nullptr;
  const char* (*vector_get_data)(Handle vector) = nullptr;
  const std::uint64_t* (*vector_get_validity)(Handle vector) = nullptr;
  Date (*from_date)(std::int32_t days) = nullptr;
  void (*free)(void* memory) = nullptr;
};

}  // namespace emifuzz::targets::duckdb
