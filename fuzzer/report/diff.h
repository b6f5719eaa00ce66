#pragma once

#include <string>
#include <string_view>

namespace emifuzz::fuzzer::report {

/// The lines of both texts, each behind "- ", "+ " or two spaces. Long stretches that they share are cut to
/// "...".
std::string diff(std::string_view before, std::string_view after);

}  // namespace emifuzz::fuzzer::report
