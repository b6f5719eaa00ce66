#pragma once

#include <string>
#include <string_view>

namespace emifuzz::oracles::sql {

/// An engine's message without the names and the numbers that differ from one case to the next.
std::string without_particulars(std::string_view message);

}  // namespace emifuzz::oracles::sql
