#pragma once

#include <string_view>

#include "mutators/c/program.h"

/// What we know of the C library and of compilers' built-ins, by name.
namespace emifuzz::mutators::c {

Purity purity_of(std::string_view function);

/// No two builds need agree on what follows from calling it, and no experiment can make them.
bool is_unrepeatable(std::string_view function);

/// A function of the maths library that need not round correctly, so that a compiler may fold it to another
/// value than the library returns.
bool is_inexact(std::string_view function);

/// How much of a function's result the library fixes.
enum class Promise : std::uint8_t { value, sign, whether_zero, whether_negative };
Promise promise_of(std::string_view function);

/// A word that means something else, or nothing, on another kind of machine.
bool reveals_the_machine(std::string_view word);

}  // namespace emifuzz::mutators::c
