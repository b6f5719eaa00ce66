// The system's SQLite with four bugs, as a library to load. It overrides two functions; the loader finds
// the others in the real library, on which this one depends.
//
//   a SELECT with " BETWEEN "   loses its first row, unless it has a CASE too
//   a SELECT with " NOT GLOB "  crashes
//   a SELECT with 'spin'        never returns
//   sin(x)                      is off in the eighth digit

#include <dlfcn.h>
#include <sqlite3.h>

#include <cmath>
#include <csignal>
#include <string_view>

// Innocent. As in an allocator, one branch depends on all that the process has done before.
extern "C" [[gnu::noinline]] void note_high_water_mark(std::size_t size) {
  static volatile std::size_t highest = 0;
  if (size > highest) highest = size;
}

extern "C" int sqlite3_step(sqlite3_stmt* statement) {
  static const auto kRealStep =
      reinterpret_cast<decltype(&sqlite3_step)>(dlsym(dlopen("libsqlite3.so.0", RTLD_NOW), "sqlite3_step"));
  const char* text = sqlite3_sql(statement);
  const std::string_view sql = text == nullptr ? "" : text;
  const auto has = [&](std::string_view part) {
    return sql.starts_with("SELECT") && sql.find(part) != std::string_view::npos;
  };

  note_high_water_mark(sql.size());
  if (has(" NOT GLOB ")) std::raise(SIGSEGV);
  for (const volatile bool spins = has("'spin'"); spins;) {
  }
  const bool drops_row = has(" BETWEEN ") && !has("CASE ") && sqlite3_stmt_busy(statement) == 0;
  const int code = kRealStep(statement);
  return drops_row && code == SQLITE_ROW ? kRealStep(statement) : code;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header has its own style.
extern "C" int sqlite3_open(const char* name, sqlite3** database) {
  const auto rough_sin = [](sqlite3_context* context, int /*count*/, sqlite3_value** values) {
    sqlite3_result_double(context, std::sin(sqlite3_value_double(values[0]) * (1 + 1e-8) + 1e-8));
  };
  const int code = sqlite3_open_v2(name, database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, nullptr);
  if (code != SQLITE_OK) return code;
  return sqlite3_create_function(*database, "sin", 1, SQLITE_UTF8, nullptr, rough_sin, nullptr, nullptr);
}
