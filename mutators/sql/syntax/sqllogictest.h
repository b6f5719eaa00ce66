#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace emifuzz::mutators::sql {

/// Returns the statements and queries of a sqllogictest file that `engine` is to run without error, as a
/// script in which each keeps its line. Returns nothing if the text is no such file.
std::optional<std::string> script_from_sqllogictest(std::string_view text, std::string_view engine);

}  // namespace emifuzz::mutators::sql
