#pragma once

#include <string>
#include <string_view>

namespace emifuzz::oracles {

/// Escapes all by which a text could command a terminal or hide a part of itself: control and formatting
/// characters, and bytes that are not UTF-8. Lines and tabs stay.
std::string printable(std::string_view text);

}  // namespace emifuzz::oracles
