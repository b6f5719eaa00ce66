#pragma once

#include <functional>
#include <string>
#include <vector>

namespace emifuzz::oracles::sql {

using SetUp = std::vector<std::string>;

/// Whether a failure on it has to be thinned out before it is stored, or the reducer gets it.
bool is_bulky(const SetUp& set_up);

/// The set-up without the rows, tables, indexes and views that a failure can do without. It works on text,
/// since trees of a whole database would be too large, and gives up after building some 100 MB.
SetUp thinned(SetUp set_up, const std::function<bool(const SetUp&)>& still_fails);

}  // namespace emifuzz::oracles::sql
