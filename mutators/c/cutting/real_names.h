#pragma once

#include <string>
#include <string_view>

/// The entry of a function that was cut from a file is named after that file and its folder. The name is all
/// that survives in a corpus or a finding.
namespace emifuzz::mutators::c {

/// Returns "real__vect_pr1_2_" for "tests/vect/pr1-2.c". The suffix of a piece makes a double underscore.
std::string real_entry_name(std::string_view path);

/// Returns the part that names the file ("real__vect_pr1_2"), or "" if this is no such entry.
std::string_view real_file_of(std::string_view function);

/// A cut function calls this one in the place of each that its file does not define.
inline constexpr std::string_view kStandInName = "real_stand_in";

/// Tells whether a function was written around a cut one, and is no real code itself.
bool is_scaffolding(std::string_view function);

/// Returns "real/vect" for an entry or for its `real_file_of`, and "" for any other name.
std::string real_origin_of(std::string_view function);

/// Returns "real/vect/pr1_2" likewise.
std::string real_file_origin_of(std::string_view function);

}  // namespace emifuzz::mutators::c
