#pragma once

#include <string_view>

/// The classes of relations, in either language.
namespace emifuzz::mutators::category {

inline constexpr std::string_view kDivide = "unite, divide";
inline constexpr std::string_view kInclude = "include, exclude";
inline constexpr std::string_view kPermute = "permute";
inline constexpr std::string_view kSymmetry = "symmetry";
inline constexpr std::string_view kLinear = "linear";
inline constexpr std::string_view kReplace = "replace";
inline constexpr std::string_view kValidity = "validity";

}  // namespace emifuzz::mutators::category
