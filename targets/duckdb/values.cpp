#include "targets/duckdb/values.h"

#include <cmath>
#include <cstring>
#include <limits>

#include <fmt/format.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/MathExtras.h>

#include "targets/sql/text_results.h"

namespace emifuzz::targets::duckdb {
namespace {

using Type = Library::Type;

constexpr std::int64_t kMicrosPerSecond = 1'000'000;
constexpr std::int64_t kMicrosPerDay = 86'400 * kMicrosPerSecond;

/// `duckdb_string_t` holds a short text in place, and else its first four bytes and its address.
struct String {
  std::uint32_t length;
  std::array<char, 12> rest;
};

struct Interval {
  std::int32_t months;
  std::int32_t days;
  std::int64_t micros;
};

struct Column {
  Type type{};
  /// A decimal is an integer of the type `storage`, with `scale` digits after the point.
  Type storage{};
  std::size_t scale = 0;
};

/// One value in the array of a vector.
struct Cell {
  const char* data;
  std::uint64_t row;

  template <typename T>
  [[nodiscard]] T as() const {
    T value;
    std::memcpy(&value, data + row * sizeof(T), sizeof(T));
    return value;
  }
};

std::string bytes_in(const String& text) {
  const char* bytes = text.rest.data();
  if (text.length > text.rest.size()) std::memcpy(static_cast<void*>(&bytes), &text.rest[4], sizeof(bytes));
  return {bytes, text.length};
}

std::string blob_text(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) {
    const bool is_plain = byte >= ' ' && byte <= '~' && byte != '\\' && byte != '\'' && byte != '"';
    text += is_plain ? std::string(1, byte) : fmt::format("\\x{:02X}", static_cast<std::uint8_t>(byte));
  }
  return text;
}

std::string integer_text(Type type, Cell cell) {
  switch (type) {
    case Type::tinyint: return fmt::to_string(int{cell.as<std::int8_t>()});
    case Type::smallint: return fmt::to_string(cell.as<std::int16_t>());
    case Type::integer: return fmt::to_string(cell.as<std::int32_t>());
    case Type::bigint: return fmt::to_string(cell.as<std::int64_t>());
    case Type::usmallint: return fmt::to_string(cell.as<std::uint16_t>());
    case Type::uinteger: return fmt::to_string(cell.as<std::uint32_t>());
    case Type::ubigint: return fmt::to_string(cell.as<std::uint64_t>());
    case Type::hugeint: return fmt::format("{}", cell.as<__int128_t>());
    case Type::uhugeint: return fmt::format("{}", cell.as<__uint128_t>());
    default: return fmt::to_string(int{cell.as<std::uint8_t>()});
  }
}

std::string with_point(const std::string& integer, std::size_t scale) {
  const std::size_t sign = integer.starts_with('-') ? 1 : 0;
  std::string digits = fmt::format("{:0>{}}", integer.substr(sign), scale + 1);
  return integer.substr(0, sign) + digits.insert(digits.size() - scale, ".");
}

std::string time_text(std::int64_t micros) {
  const auto magnitude = static_cast<std::uint64_t>(micros < 0 ? -__int128_t{micros} : micros);
  const std::uint64_t seconds = magnitude / kMicrosPerSecond;
  std::string text = fmt::format("{}{:02}:{:02}:{:02}.{:06}", micros < 0 ? "-" : "", seconds / 3600,
                                 seconds / 60 % 60, seconds % 60, magnitude % kMicrosPerSecond);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

/// Dates and timestamps keep their largest value, and its negative, for infinity.
template <typename T>
const char* infinity_in(T value) {
  constexpr T kLargest = std::numeric_limits<T>::max();
  return value == kLargest ? "infinity" : value == -kLargest ? "-infinity" : nullptr;
}

std::string date_text(const Library& library, std::int32_t days) {
  if (const char* infinity = infinity_in(days)) return infinity;
  const auto [year, month, day] = library.from_date(days);
  return fmt::format("{:04}-{:02}-{:02}{}", year > 0 ? year : 1 - year, int{month}, int{day},
                     year > 0 ? "" : " (BC)");
}

std::string timestamp_text(const Library& library, std::int64_t micros) {
  if (const char* infinity = infinity_in(micros)) return infinity;
  const auto days = static_cast<std::int32_t>(llvm::divideFloorSigned(micros, kMicrosPerDay));
  return date_text(library, days) + ' ' + time_text(llvm::mod(micros, kMicrosPerDay));
}

std::string interval_text(const Interval& interval) {
  std::string text;
  const auto add = [&](std::int32_t count, const char* unit) {
    if (count != 0) text += fmt::format("{} {}{} ", count, unit, count == 1 || count == -1 ? "" : "s");
  };
  add(interval.months / 12, "year");
  add(interval.months % 12, "month");
  add(interval.days, "day");
  if (interval.micros != 0 || text.empty()) return text + time_text(interval.micros);
  text.pop_back();
  return text;
}

sql::Value value_in(const Library& library, const Column& column, Cell cell) {
  switch (column.type) {
    case Type::null: return {};
    case Type::float4: return sql::real_number(fmt::to_string(cell.as<float>()));
    case Type::float8: return std::isnan(cell.as<double>()) ? sql::real_number("NaN") : cell.as<double>();
    case Type::decimal:
      return sql::exact_number(with_point(integer_text(column.storage, cell), column.scale));
    case Type::varchar: return bytes_in(cell.as<String>());
    case Type::blob: return blob_text(bytes_in(cell.as<String>()));
    case Type::date: return date_text(library, cell.as<std::int32_t>());
    case Type::time: return time_text(cell.as<std::int64_t>());
    case Type::timestamp: return timestamp_text(library, cell.as<std::int64_t>());
    case Type::interval: return interval_text(cell.as<Interval>());
    default: return sql::exact_number(integer_text(column.type, cell));
  }
}

Column column_of(const Library& library, Library::Table& table, std::uint64_t index) {
  Column column{library.column_type(&table, index)};
  if (column.type != Type::decimal) return column;
  Library::Handle type = library.column_logical_type(&table, index);
  column.storage = library.decimal_internal_type(type);
  column.scale = library.decimal_scale(type);
  library.destroy_logical_type(&type);
  return column;
}

bool is_readable(Type type) {
  return (type >= Type::boolean && type <= Type::decimal) || type == Type::uhugeint || type == Type::null;
}

}  // namespace

sql::Result read_rows(const Library& library, Library::Table& table, std::size_t most_rows) {
  std::vector<Column> columns;
  for (std::uint64_t index = 0; index < library.column_count(&table); ++index) {
    if (!is_readable(columns.emplace_back(column_of(library, table, index)).type))
      return {sql::Status::failed, "a column of a type that emifuzz cannot read"};
  }
  sql::Result result;
  for (std::uint64_t count = 0; Library::Handle chunk = library.next_chunk(table, count); ++count) {
    const auto destroy = llvm::make_scope_exit([&] { library.destroy_data_chunk(&chunk); });
    const std::size_t first = result.rows.size();
    const std::uint64_t height = library.data_chunk_get_size(chunk);
    if (first + height > most_rows) return {sql::Status::gave_up, "too many rows"};
    result.rows.resize(first + height, sql::Row(columns.size()));
    for (std::size_t index = 0; index < columns.size(); ++index) {
      Library::Handle vector = library.data_chunk_get_vector(chunk, index);
      const char* data = library.vector_get_data(vector);
      // A vector without NULLs may have no mask.
      const std::uint64_t* valid = library.vector_get_validity(vector);
      for (std::uint64_t row = 0; row < height; ++row)
        if (valid == nullptr || (valid[row / 64] >> row % 64 & 1) != 0)
          result.rows[first + row][index] = value_in(library, columns[index], {data, row});
    }
  }
  return result;
}

}  // namespace emifuzz::targets::duckdb
