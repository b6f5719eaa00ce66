#pragma once

#include <string>
#include <string_view>

namespace emifuzz::mutators::c {

class Copier;

/// Ends the copy with a function of integers that calls the copied one. Its pointers lead to external arrays,
/// and its result goes to an external variable: the harness fills and compares those. Throws `Unfit`.
void add_entry(Copier& copier, const std::string& name);

/// Tells whether the entry may hide a global of this name.
bool is_local_of_entry(std::string_view name);

}  // namespace emifuzz::mutators::c
