#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace emifuzz::mutators {

/// Turns a file as an editor saved it into text without a byte-order mark, or returns nothing for broken
/// UTF-16. UTF-16 becomes UTF-8. All other bytes stay, since those of a Latin-1 literal are part of its
/// program.
std::optional<std::string> decode_text(std::string_view bytes);

}  // namespace emifuzz::mutators
