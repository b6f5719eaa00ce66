#pragma once

#include <string>

#include "mutators/c/transforms/common/statements.h"

/// Conditions that the profile decides, though the compiler cannot.
namespace emifuzz::mutators::c {

/// The profile tells what some variable holds whenever control comes to the statement.
bool has_known_values(const Facts& facts, NodeId statement);

/// A condition that always has the value `truth` just before such a statement.
std::string decided_condition(const Facts& facts, NodeId statement, bool truth, Random& random);

}  // namespace emifuzz::mutators::c
