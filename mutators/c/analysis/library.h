#pragma once

#include <string_view>

#include "mutators/c/program.h"

/// These functions tell what is known of the C library and of compilers' built-ins, by name.
namespace emifuzz::mutators::c {

Purity purity_of(std::string_view function);

/// Tells whether two builds may differ on the function's result, in a way that no experiment can fix.
bool is_unrepeatable(std::string_view function);

/// Tells whether it matters which function calls this one, so that the call must not move to another.
bool depends_on_frame(std::string_view function);

/// Tells whether a maths function need not round correctly, so that a compiler may fold it to another value
/// than the library returns.
bool is_inexact(std::string_view function);

/// Tells whether the standard fixes every bit of a maths function's result.
bool is_exact(std::string_view function);

/// `Guarantee` says how much of a function's result the library fixes.
enum class Guarantee : std::uint8_t { value, sign, whether_zero, whether_negative };
Guarantee guarantee_of(std::string_view function);

/// Tells whether a word means something else, or nothing, on another architecture.
bool is_machine_specific(std::string_view word);

}  // namespace emifuzz::mutators::c
