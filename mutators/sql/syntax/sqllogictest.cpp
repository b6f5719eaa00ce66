#include <algorithm>
#include <array>
#include <cstdint>
#include <sstream>
#include <utility>

#include "mutators/sql/syntax/split.h"

namespace emifuzz::mutators::sql {
namespace {

constexpr std::array<std::string_view, 6> kOpeners = {"statement", "query", "skipif",
                                                      "onlyif",    "halt",  "hash-threshold"};

enum class Place : std::uint8_t { between_records, in_sql, in_skipped_part };

}  // namespace

std::optional<std::string> script_from_sqllogictest(std::string_view text, std::string_view engine) {
  std::string script;
  Place place = Place::between_records;
  bool has_begun = false;
  bool is_meant = true;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    const bool is_blank = line.find_first_not_of(" \t\r") == std::string_view::npos;
    if (is_blank || line.starts_with("----")) {
      // The semicolon goes on the next line, as the last one may end in a comment.
      if (place == Place::in_sql) script += ';';
      place = is_blank ? Place::between_records : Place::in_skipped_part;
      if (!is_blank && !has_begun) return std::nullopt;
    } else if (place == Place::in_sql && !line.starts_with('#')) {
      script += line;
    } else if (place == Place::between_records && !line.starts_with('#')) {
      std::string opener;
      std::string argument;
      std::istringstream(std::string(line.substr(0, 80))) >> opener >> argument;
      if (!std::exchange(has_begun, true) && std::ranges::count(kOpeners, opener) == 0) return std::nullopt;
      if (opener == "halt" && is_meant) break;
      if (opener == "skipif" || opener == "onlyif") {
        is_meant = is_meant && (argument == engine) == (opener == "onlyif");
      } else {
        const bool is_sql = (opener == "query" || opener == "statement") && argument != "error";
        place = std::exchange(is_meant, true) && is_sql ? Place::in_sql : Place::in_skipped_part;
      }
    }
    script += '\n';
  }
  return has_begun ? std::optional(script) : std::nullopt;
}

}  // namespace emifuzz::mutators::sql
