#pragma once

#include <string_view>

#include "mutators/c/program.h"

/// What we know of the C library and of compilers' built-ins, by name.
namespace emifuzz::mutators::c {

Purity purity_of(std::string_view function);

/// Its result may be another in the next run, as the time is.
bool reads_the_environment(std::string_view function);

/// How much of a function's result the library fixes.
enum class Promise : std::uint8_t { value, sign, whether_zero, whether_negative };
Promise promise_of(std::string_view function);

/// A word that means something else, or nothing, on another kind of machine.
bool reveals_the_machine(std::string_view word);

/// A macro or built-in by which a program can tell compilers or optimisation levels apart.
bool reveals_the_compiler(std::string_view word);

}  // namespace emifuzz::mutators::c
