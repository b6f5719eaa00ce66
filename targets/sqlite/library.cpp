#include "targets/sqlite/library.h"

#include <dlfcn.h>
#include <link.h>

#include <cstring>
#include <filesystem>

#include <fmt/format.h>

#include "targets/sql/memory.h"
#include "targets/sql/shared_library.h"
#include "targets/unavailable.h"

namespace emifuzz::targets::sqlite {
namespace {

constexpr const char* kSealedVfs = "emifuzz-sealed";
/// The clock stands at 2020-01-01, in milliseconds of the Julian calendar.
constexpr sqlite3_int64 kFixedTime = 212444596800000;

class Symbols {
 public:
  Symbols(void* handle, std::string path) : handle_(handle), path_(std::move(path)) {}

  template <typename Function>
  void bind_optional(Function& function, const char* name) const {
    function = reinterpret_cast<Function>(dlsym(handle_, (std::string("sqlite3_") + name).c_str()));
  }

  template <typename Function>
  void bind(Function& function, const char* name) const {
    bind_optional(function, name);
    if (function == nullptr)
      throw Unavailable(fmt::format("{} is not an SQLite library: it has no sqlite3_{}", path_, name));
  }

 private:
  void* handle_;
  std::string path_;
};

/// Makes a file system that has no files or libraries, and whose clock stands still.
sqlite3_vfs sealed(sqlite3_vfs vfs) {
  vfs.zName = kSealedVfs;
  vfs.iVersion = 2;
  vfs.xOpen = [](sqlite3_vfs*, const char*, sqlite3_file* file, int, int*) {
    file->pMethods = nullptr;
    return SQLITE_CANTOPEN;
  };
  vfs.xDelete = [](sqlite3_vfs*, const char*, int) { return SQLITE_IOERR_DELETE; };
  vfs.xAccess = [](sqlite3_vfs*, const char*, int, int* exists) { return *exists = 0; };
  vfs.xDlOpen = [](sqlite3_vfs*, const char*) -> void* { return nullptr; };
  vfs.xSleep = [](sqlite3_vfs*, int microseconds) { return microseconds; };
  vfs.xRandomness = [](sqlite3_vfs*, int count, char* bytes) {
    std::memset(bytes, 0, static_cast<std::size_t>(count));
    return count;
  };
  vfs.xCurrentTimeInt64 = [](sqlite3_vfs*, sqlite3_int64* now) {
    *now = kFixedTime;
    return SQLITE_OK;
  };
  return vfs;
}

/// Removes every file system that has files, so that no URI can name one.
void seal(const Symbols& symbols) {
  decltype(&sqlite3_config) config = nullptr;
  decltype(&sqlite3_vfs_find) find = nullptr;
  decltype(&sqlite3_vfs_register) add = nullptr;
  decltype(&sqlite3_vfs_unregister) remove = nullptr;
  decltype(&sqlite3_hard_heap_limit64) limit_heap = nullptr;
  symbols.bind(config, "config");
  symbols.bind(find, "vfs_find");
  symbols.bind(add, "vfs_register");
  symbols.bind(remove, "vfs_unregister");
  symbols.bind_optional(limit_heap, "hard_heap_limit64");

  // These only save time, on locks and on the pages that each temporary b-tree would reserve. Both calls do
  // nothing if the library is in use already.
  config(SQLITE_CONFIG_SINGLETHREAD);
  config(SQLITE_CONFIG_PAGECACHE, nullptr, 0, 0);
  if (find(kSealedVfs) != nullptr) return;
  // The library keeps this pointer until the process ends.
  auto* vfs = new sqlite3_vfs(sealed(*find(nullptr)));
  sqlite3_vfs* memory = find("memdb");
  while (sqlite3_vfs* other = find(nullptr)) remove(other);
  add(vfs, 1);
  // sqlite3_deserialize needs this one. It takes the clock and libraries from the one that it is layered on.
  if (memory != nullptr) {
    memory->pAppData = vfs;
    add(memory, 0);
  }
  if (limit_heap != nullptr) limit_heap(sql::kEngineMemoryBytes);
}

/// Every release calls itself by this name, so once one is loaded, only a fresh namespace finds the system's.
std::string system_library() {
  constexpr const char* kName = "libsqlite3.so.0";
  void* handle =
      dlopen(kName, RTLD_LAZY | RTLD_NOLOAD) == nullptr ? nullptr : dlmopen(LM_ID_NEWLM, kName, RTLD_LAZY);
  if (handle == nullptr) return kName;
  link_map* loaded = nullptr;
  std::string path = dlinfo(handle, RTLD_DI_LINKMAP, &loaded) == 0 ? loaded->l_name : kName;
  dlclose(handle);
  return path;
}

Library bind(void* handle, const std::string& file) {
  const Symbols symbols(handle, file);
  Library library;
  symbols.bind(library.libversion, "libversion");
  symbols.bind(library.sourceid, "sourceid");
  symbols.bind(library.open, "open");
  symbols.bind(library.close, "close");
  symbols.bind(library.db_config, "db_config");
  symbols.bind(library.limit, "limit");
  symbols.bind(library.errmsg, "errmsg");
  symbols.bind(library.progress_handler, "progress_handler");
  symbols.bind(library.prepare, "prepare_v2");
  symbols.bind(library.step, "step");
  symbols.bind(library.reset, "reset");
  symbols.bind(library.finalize, "finalize");
  symbols.bind(library.bind_parameter_index, "bind_parameter_index");
  symbols.bind(library.bind_value, "bind_value");
  symbols.bind(library.column_count, "column_count");
  symbols.bind(library.column_type, "column_type");
  symbols.bind(library.column_value, "column_value");
  symbols.bind(library.column_int64, "column_int64");
  symbols.bind(library.column_double, "column_double");
  symbols.bind(library.column_text, "column_text");
  symbols.bind(library.column_blob, "column_blob");
  symbols.bind(library.column_bytes, "column_bytes");
  symbols.bind_optional(library.deserialize, "deserialize");
  symbols.bind_optional(library.test_control, "test_control");
  seal(symbols);

  Dl_info loaded{};
  library.path = dladdr(reinterpret_cast<void*>(library.step), &loaded) != 0 ? loaded.dli_fname : file;
  library.base = loaded.dli_fbase;
  return library;
}

}  // namespace

Library Library::load(const std::string& path) {
  // A bare name would make the loader search its own folders rather than take the file at hand.
  const std::string file = path.empty() ? system_library() : std::filesystem::absolute(path).string();
  return bind(sql::load_library(file, "the SQLite library"), file);
}

Library Library::linked() { return bind(RTLD_DEFAULT, "this program"); }

}  // namespace emifuzz::targets::sqlite
