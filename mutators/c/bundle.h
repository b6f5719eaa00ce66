#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Starting a compiler and a linker costs more than compiling a small program, so many share one file.
namespace emifuzz::mutators::c {

/// What `name` is called in piece number `index`.
std::string name_in_piece(const std::string& name, std::size_t index);
/// That number again. The end of the name is enough.
std::optional<std::size_t> piece_with_name(std::string_view name);

/// `text`, with `names` and those that steps bring along made its own.
std::string make_piece(const std::string& text, const std::vector<std::string>& names, std::size_t index);

/// One program that runs `programs[i]` when its argument is i. `names` are the file-scope names that they
/// define. The result is a guess at how each behaves alone: it may not even compile.
std::string bundle_programs(const std::vector<std::string>& programs, const std::vector<std::string>& names);

}  // namespace emifuzz::mutators::c
