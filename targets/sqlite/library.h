#pragma once

#include <sqlite3.h>

#include <string>

namespace emifuzz::targets::sqlite {

/// A release of SQLite, loaded at run time. emifuzz links none, since every other release would bind to that
/// one's symbols. A library is never unloaded, so a copy of this struct stays valid.
struct Library {
  /// Loads `path`, or the system's library if that is empty, and cuts it off from the file system.
  /// Throws `Unavailable`.
  static Library load(const std::string& path);
  /// Does the same for a release that is linked into this program, which must export its symbols.
  static Library linked();

  std::string path;
  /// The file is loaded at this address.
  void* base = nullptr;

  decltype(&sqlite3_libversion) libversion = nullptr;
  decltype(&sqlite3_sourceid) sourceid = nullptr;
  decltype(&sqlite3_open) open = nullptr;
  decltype(&sqlite3_close) close = nullptr;
  decltype(&sqlite3_db_config) db_config = nullptr;
  decltype(&sqlite3_limit) limit = nullptr;
  decltype(&sqlite3_errmsg) errmsg = nullptr;
  decltype(&sqlite3_progress_handler) progress_handler = nullptr;
  decltype(&sqlite3_prepare_v2) prepare = nullptr;
  decltype(&sqlite3_step) step = nullptr;
  decltype(&sqlite3_reset) reset = nullptr;
  decltype(&sqlite3_finalize) finalize = nullptr;
  decltype(&sqlite3_bind_parameter_index) bind_parameter_index = nullptr;
  decltype(&sqlite3_bind_value) bind_value = nullptr;
  decltype(&sqlite3_column_count) column_count = nullptr;
  decltype(&sqlite3_column_type) column_type = nullptr;
  decltype(&sqlite3_column_value) column_value = nullptr;
  decltype(&sqlite3_column_int64) column_int64 = nullptr;
  decltype(&sqlite3_column_double) column_double = nullptr;
  decltype(&sqlite3_column_text) column_text = nullptr;
  decltype(&sqlite3_column_blob) column_blob = nullptr;
  decltype(&sqlite3_column_bytes) column_bytes = nullptr;
  /// This is null in most builds before 3.36.
  decltype(&sqlite3_deserialize) deserialize = nullptr;
  /// A build with SQLITE_UNTESTABLE lacks this, or has one that does nothing.
  decltype(&sqlite3_test_control) test_control = nullptr;
};

}  // namespace emifuzz::targets::sqlite
