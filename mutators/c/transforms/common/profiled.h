#pragma once

#include "mutators/c/transforms/common/statements.h"

/// These functions use what the profile tells and the compiler cannot know.
namespace emifuzz::mutators::c {

/// Tells whether a node is an integer whose value is used, in code that may have run.
bool is_live_integer(const Facts& facts, NodeId id);

/// Tells whether the profile has the range of some variable whenever control comes to the statement.
bool has_known_values(const Facts& facts, NodeId statement);

/// Returns a condition that always has the value `truth` just before such a statement.
std::string decided_condition(const Facts& facts, NodeId statement, bool truth, Random& random);

}  // namespace emifuzz::mutators::c
