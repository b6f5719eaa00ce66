#pragma once

#include <array>
#include <optional>
#include <string>

#include "targets/process/descriptor.h"

namespace emifuzz::targets::process {

/// The user, mount and network namespaces, in the order in which they are entered.
using Namespaces = std::array<Descriptor, 3>;

/// Has bubblewrap make namespaces in which there is no network, and only `folder` can be written. It runs
/// once and then exits: entering its namespaces costs next to nothing, and hides no status or signal.
/// Returns nothing where bubblewrap is missing or does not work.
std::optional<Namespaces> make_namespaces(const std::string& folder);

/// Moves this process into the namespaces for good. It does not allocate.
bool enter(const Namespaces& namespaces);

}  // namespace emifuzz::targets::process
