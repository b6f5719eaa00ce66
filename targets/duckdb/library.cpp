#include "targets/duckdb/library.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstdlib>
#include <type_traits>

#include <fmt/format.h>

#include "targets/sql/shared_library.h"
#include "targets/unavailable.h"

/// This takes the place of libc's, and gives each frame an empty name. DuckDB asks for the names at every
/// internal error, which we cut off, and libc would search its whole table of symbols for each frame.
extern "C" char** backtrace_symbols(void* const* /*frames*/, int count) noexcept {
  const auto size = static_cast<std::size_t>(count);
  // The caller frees the array, and the names with it.
  auto** names = static_cast<char**>(std::calloc(size + 1, sizeof(char*)));
  if (names != nullptr) std::fill_n(names, size, reinterpret_cast<char*>(names + size));
  return names;
}

namespace emifuzz::targets::duckdb {

Library Library::load(const std::string& path) {
  void* handle = sql::load_library(path.empty() ? "libduckdb.so" : path, "DuckDB");
  link_map* loaded = nullptr;
  dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&loaded));

  // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader keeps the address as an integer.
  Library library{loaded->l_name, reinterpret_cast<void*>(loaded->l_addr)};
  const auto bind = [&](auto& function, const char* name) {
    function = reinterpret_cast<std::decay_t<decltype(function)>>(dlsym(handle, name));
    if (function == nullptr)
      throw Unavailable(fmt::format("{} is not DuckDB 0.9 or later: it has no {}", library.path, name));
  };
  bind(library.library_version, "duckdb_library_version");
  bind(library.config_count, "duckdb_config_count");
  bind(library.get_config_flag, "duckdb_get_config_flag");
  bind(library.create_config, "duckdb_create_config");
  bind(library.set_config, "duckdb_set_config");
  bind(library.destroy_config, "duckdb_destroy_config");
  bind(library.open_ext, "duckdb_open_ext");
  bind(library.close, "duckdb_close");
  bind(library.connect, "duckdb_connect");
  bind(library.disconnect, "duckdb_disconnect");
  bind(library.interrupt, "duckdb_interrupt");
  bind(library.query, "duckdb_query");
  bind(library.destroy_result, "duckdb_destroy_result");
  bind(library.result_error, "duckdb_result_error");
  bind(library.column_count, "duckdb_column_count");
  bind(library.get_type_id, "duckdb_get_type_id");
  bind(library.enum_internal_type, "duckdb_enum_internal_type");
  bind(library.enum_dictionary_value, "duckdb_enum_dictionary_value");
  bind(library.struct_type_child_count, "duckdb_struct_type_child_count");
  bind(library.vector_get_column_type, "duckdb_vector_get_column_type");
  bind(library.list_vector_get_child, "duckdb_list_vector_get_child");
  bind(library.struct_vector_get_child, "duckdb_struct_vector_get_child");
  if (dlsym(handle, "duckdb_array_vector_get_child") != nullptr) {
    bind(library.array_vector_get_child, "duckdb_array_vector_get_child");
    bind(library.array_type_array_size, "duckdb_array_type_array_size");
  }
  bind(library.decimal_internal_type, "duckdb_decimal_internal_type");
  bind(library.decimal_scale, "duckdb_decimal_scale");
  bind(library.destroy_logical_type, "duckdb_destroy_logical_type");
  if (dlsym(handle, "duckdb_fetch_chunk") != nullptr) {
    bind(library.fetch_chunk, "duckdb_fetch_chunk");
  } else {
    bind(library.result_get_chunk, "duckdb_result_get_chunk");
  }
  bind(library.destroy_data_chunk, "duckdb_destroy_data_chunk");
  bind(library.data_chunk_get_size, "duckdb_data_chunk_get_size");
  bind(library.data_chunk_get_vector, "duckdb_data_chunk_get_vector");
  bind(library.vector_get_data, "duckdb_vector_get_data");
  bind(library.vector_get_validity, "duckdb_vector_get_validity");
  bind(library.from_date, "duckdb_from_date");
  bind(library.free, "duckdb_free");
  return library;
}

bool Library::has_setting(std::string_view name) const {
  for (std::size_t index = 0, count = config_count(); index < count; ++index) {
    const char* each = nullptr;
    const char* description = nullptr;
    if (get_config_flag(index, &each, &description) == kSuccess && each == name) return true;
  }
  return false;
}

}  // namespace emifuzz::targets::duckdb
