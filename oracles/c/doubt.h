#pragma once

#include <optional>
#include <string>

#include "oracles/c/truth.h"

namespace emifuzz::oracles::c {

/// Why a program that behaved otherwise than the reference may still have been compiled correctly: the
/// language leaves open more than sanitizers can see. Each doubt is put to the test, so that a program which
/// merely could depend on such a thing still counts.
std::optional<std::string> reason_to_doubt(const Workbench& bench, const std::string& text,
                                           const Words& flags, const Truth& truth, const Behaviour& actual);

}  // namespace emifuzz::oracles::c
