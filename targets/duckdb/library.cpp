#include "targets/duckdb/library.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <pthread.h>

#include <type_traits>

#include <fmt/core.h>

#include "targets/unavailable.h"

namespace emifuzz::targets::duckdb {

namespace {

/// A release may come with a newer libstdc++ than ours, which it can have only in a namespace of its own.
void* load_in_own_namespace(const char* file) {
  void* libc = dlmopen(LM_ID_NEWLM, LIBC_SO, RTLD_NOW | RTLD_LOCAL);
  if (libc == nullptr) return nullptr;
  // The two copies of libc number their thread-specific keys alike, and keep the values in the same slots.
  constexpr int kKeysLeftToUs = 128;
  const auto create_key = reinterpret_cast<decltype(&pthread_key_create)>(dlsym(libc, "pthread_key_create"));
  pthread_key_t unused = 0;
  for (int count = 0; create_key != nullptr && count < kKeysLeftToUs; ++count) create_key(&unused, nullptr);
  Lmid_t space = 0;
  dlinfo(libc, RTLD_DI_LMID, &space);
  void* handle = dlmopen(space, file, RTLD_NOW | RTLD_LOCAL);

  if (handle == nullptr) dlclose(libc);
  return handle;
}

}  // namespace

Library Library::load(const std::string& path) {
  const char* file = path.empty() ? "libduckdb.so" : path.c_str();
  void* handle = dlopen(file, RTLD_NOW | RTLD_LOCAL);
  const std::string problem = handle == nullptr ? dlerror() : "";
  if (handle == nullptr) handle = load_in_own_namespace(file);
  if (handle == nullptr) throw Unavailable("cannot load DuckDB: " + problem);
  link_map* loaded = nullptr;
  dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&loaded));

  Library library{loaded->l_name};
  const auto bind = [&](auto& function, const char* name) {
    function = reinterpret_cast<std::decay_t<decltype(function)>>(dlsym(handle, name));
    if (function == nullptr)
      throw Unavailable(fmt::format("{} is not DuckDB 0.9 or later: it has no {}", library.path, name));
  };
  bind(library.library_version, "duckdb_library_version");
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
  bind(library.row_count, "duckdb_row_count");
  bind(library.column_type, "duckdb_column_type");
  bind(library.value_varchar, "duckdb_value_varchar");
  bind(library.free, "duckdb_free");
  return library;
}

}  // namespace emifuzz::targets::duckdb
