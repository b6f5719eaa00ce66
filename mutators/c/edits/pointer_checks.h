#pragma once

#include <string_view>
#include <vector>

#include "mutators/c/step.h"

/// UBSan lets a pointer leave its object, and ASan notices only if it lands next to one. Edited code does
/// both all the time, so the reference checks every step of a pointer against ASan's map of the objects.
namespace emifuzz::mutators::c {

/// Tells whether a function that was cut from real code, or edited, has an array or a pointer.
bool needs_pointer_checks(const Program& program);

/// Returns the steps that check the arithmetic and the comparisons of pointers, or none if the suite needs
/// none.
std::vector<Step> pointer_checks(const Program& program);

/// A build with these steps needs this file too, and ASan. A failed check calls `__emi_trap`.
std::string_view pointer_check_runtime();
/// The runtime takes the place of each of these functions, through the linker's --wrap.
std::vector<std::string> functions_wrapped_for_pointer_checks();

}  // namespace emifuzz::mutators::c
