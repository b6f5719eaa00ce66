#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "mutators/config/spec.h"
#include "mutators/random.h"

/// Values for the parameters of a spec.
namespace emifuzz::mutators::config {

/// Maps each "TABLE.COLUMN" to one or more of its values, in ascending order.
using Columns = std::map<std::string, std::vector<Value>>;

/// Draws values that obey the constraints, and agree with a row of the spec's model if one is given. Returns
/// nothing if many tries fail.
std::optional<Values> draw_values(const Spec& spec, const Columns& columns, const Row* row, Random& random);

/// Returns copies of `values` in which one is plainer: earlier in its list, nearer to zero, or shorter. The
/// largest changes come first, and all obey the constraints.
std::vector<Values> plainer_values(const Spec& spec, const Values& values);

}  // namespace emifuzz::mutators::config
