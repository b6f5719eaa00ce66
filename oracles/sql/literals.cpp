#include "oracles/sql/literals.h"

#include <array>
#include <bit>
#include <cmath>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/printer.h"

namespace emifuzz::oracles::sql {
namespace {

namespace m = mutators::sql;

std::string literal_of_real(double real) {
  if (std::isinf(real)) return real > 0 ? "1e999" : "-1e999";
  const std::string digits = fmt::format("{}", real);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

std::string blob_literal(std::string_view bytes) {
  return fmt::format(
      "x'{:02x}'",
      fmt::join(std::span(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()), ""));
}

/// Accepts well-formed UTF-8 without control characters. The plain libFuzzer target cannot link LLVM's test.
bool is_printable(std::string_view text) {
  constexpr std::array<char32_t, 5> kLeastOfLength = {' ', 0x110000, 0x80, 0x800, 0x10000};
  for (std::size_t at = 0; at < text.size();) {
    const auto lead = static_cast<std::uint8_t>(text[at++]);
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    char32_t code = lead & (0x7fU >> length);
    for (std::size_t more = 1; more < length; ++more) {
      if (at == text.size() || (text[at] & 0xc0) != 0x80) return false;
      code = code << 6 | (text[at++] & 0x3fU);
    }
    if (length > 4 || code < kLeastOfLength.at(length) || code > 0x10ffff ||
        (code >= 0xd800 && code < 0xe000))
      return false;
  }
  return true;
}

m::Node text_constant(const std::string& text) {
  return is_printable(text) ? m::string_literal(text)
                            : m::make(m::Kind::cast, "TEXT", m::literal(blob_literal(text)));
}

}  // namespace

std::string text_of(const Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr ? *text : "";
}

std::string literal_of(const Value& value, const m::Syntax& syntax) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return std::to_string(*integer);
  if (const auto* real = std::get_if<double>(&value)) return literal_of_real(*real);
  if (const auto* text = std::get_if<std::string>(&value)) return m::spell(text_constant(*text), syntax);
  if (const auto* blob = std::get_if<targets::sql::Blob>(&value)) return blob_literal(blob->bytes);
  return "NULL";
}

std::string describe(const Rows& rows) {
  constexpr std::size_t kLongest = 300;
  if (rows.empty()) return "no rows";
  std::string line;
  for (const Row& row : rows) {
    std::string values;
    for (const Value& value : row) values.append(values.empty() ? "" : ", ").append(literal_of(value));
    if (line.size() + values.size() > kLongest) return fmt::format("{}... ({} rows)", line, rows.size());
    line.append("(").append(values).append(") ");
  }
  line.pop_back();
  return line;
}

}  // namespace emifuzz::oracles::sql
