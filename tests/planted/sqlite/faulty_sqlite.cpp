// The system's SQLite with three bugs, as a library to load. It overrides one function; the loader finds
// the others in the real library, on which this one depends.
//
//   a SELECT with " BETWEEN "   loses its first row, unless it has a CASE too
//   a SELECT with " NOT GLOB "  crashes
//   a SELECT with 'spin'        never returns

#include <dlfcn.h>
#include <sqlite3.h>

#include <csignal>
#include <string_view>

extern "C" int sqlite3_step(sqlite3_stmt* statement) {
  static const auto kRealStep =
      reinterpret_cast<decltype(&sqlite3_step)>(dlsym(dlopen("libsqlite3.so.0", RTLD_NOW), "sqlite3_step"));
  const char* text = sqlite3_sql(statement);
  const std::string_view sql = text == nullptr ? "" : text;
  const auto has = [&](std::string_view part) {
    return sql.starts_with("SELECT") && sql.find(part) != std::string_view::npos;
  };

  if (has(" NOT GLOB ")) std::raise(SIGSEGV);
  for (const volatile bool spins = has("'spin'"); spins;) {
  }
  const bool drops_row = has(" BETWEEN ") && !has("CASE ") && sqlite3_stmt_busy(statement) == 0;
  const int code = kRealStep(statement);
  return drops_row && code == SQLITE_ROW ? kRealStep(statement) : code;
}
