#pragma once

#include <string>

/// These functions serve programs that refuse to run as root. They do nothing unless we are root.
namespace emifuzz::targets::process {

/// Makes the user nobody the owner of `path`. Throws `std::system_error`.
void give_to_unprivileged_user(const std::string& path);

/// Makes this process nobody's. It, and what it executes, can still reach files below folders that only root
/// may enter, where our temporary files and a developer's build are. Sets errno if it fails.
bool become_unprivileged();

}  // namespace emifuzz::targets::process
