#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "mutators/c/program.h"
#include "mutators/random.h"

namespace emifuzz::mutators::c {

/// A file of `units` small functions. Each is named after its family, as in "nest_3f9a01c2".
std::string generate_suite(std::size_t units, Random& random, bool with_builtins = true);

/// The family of a generated function, or else its whole name.
std::string_view family_of(std::string_view function);

/// A program that resembles this one and means something else: some operators, constants and
/// types are exchanged in each function. It compiles, but may well have undefined behaviour.
std::string perturb(const Program& program, std::span<const std::size_t> declarations, Random& random);

}  // namespace emifuzz::mutators::c
