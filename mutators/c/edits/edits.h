#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "mutators/c/program.h"
#include "mutators/random.h"

/// An edit respects types and need not keep the meaning. The reference drops the calls that it makes
/// undefined.
namespace emifuzz::mutators::c {

/// Returns these declarations with a few constants, operators, variables, types, loop bounds or statements
/// changed, and with expressions and statements of `donor` put in. The result nearly always compiles.
std::string edit_at_random(const Program& program, std::span<const std::size_t> declarations,
                           const Program& donor, Random& random);

}  // namespace emifuzz::mutators::c
