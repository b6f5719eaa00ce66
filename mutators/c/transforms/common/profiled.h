#pragma once

#include <string>

#include "mutators/c/transforms/common/statements.h"

/// What the profile tells, though the compiler cannot know it.
namespace emifuzz::mutators::c {

/// An integer whose value is used, in code that may have run.
bool is_live_integer(const Facts& facts, NodeId id);

/// The profile tells what some variable holds whenever control comes to the statement.
bool has_known_values(const Facts& facts, NodeId statement);

/// A condition that always has the value `truth` just before such a statement.
std::string decided_condition(const Facts& facts, NodeId statement, bool truth, Random& random);

}  // namespace emifuzz::mutators::c
