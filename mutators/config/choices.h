#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "mutators/config/spec.h"
#include "mutators/random.h"

/// Values for the parameters of a spec.
namespace emifuzz::mutators::config {

/// For each "TABLE.COLUMN", some of its values in ascending order; never none.
using Columns = std::map<std::string, std::vector<Value>>;

/// Values that obey the constraints, and agree with a row of the spec's model if one is given. Nothing if
/// many tries give none.
std::optional<Values> draw_values(const Spec& spec, const Columns& columns, const Row* row, Random& random);

/// The same values but for one, which is plainer: earlier in its list, nearer to zero, or shorter. The
/// boldest come first, and all obey the constraints.
std::vector<Values> plainer_values(const Spec& spec, const Values& values);

}  // namespace emifuzz::mutators::config
