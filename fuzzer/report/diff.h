#pragma once

#include <string>
#include <string_view>

namespace emifuzz::fuzzer::report {

/// Lists the lines of both texts, each behind "- ", "+ " or two spaces. Long shared stretches become "...".
std::string diff(std::string_view before, std::string_view after);

}  // namespace emifuzz::fuzzer::report
