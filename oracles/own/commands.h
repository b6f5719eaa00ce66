#pragma once

#include <memory>
#include <string>

#include "oracles/own/own_relations.h"

namespace emifuzz::oracles::own {

/// Describes the target `command`, which is any program under the relations of a spec.
System command_system();

/// Runs sides that are commands, each in a new folder. A line of standard output is a row.
std::unique_ptr<Runner> command_runner();

/// Writes what a side does as lines for a shell that is in an empty folder.
std::string shell_lines(const Spec& spec, const Spec::Side& side, const mutators::config::Values& values);

}  // namespace emifuzz::oracles::own
