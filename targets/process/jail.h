#pragma once

#include <array>
#include <optional>
#include <string>

namespace emifuzz::targets::process {

/// The user, mount and network namespaces, as open descriptors, in the order in which they are entered.
using Namespaces = std::array<int, 3>;

/// Has bubblewrap make namespaces in which there is no network, and only `folder` can be written. It runs
/// once and then exits: entering its namespaces costs next to nothing, and hides no status or signal.
/// Nothing where bubblewrap is missing or does not work. The caller closes the descriptors.
std::optional<Namespaces> build_jail(const std::string& folder);

/// Moves this process in, for good. It does not allocate.
bool enter_jail(const Namespaces& namespaces);

}  // namespace emifuzz::targets::process
