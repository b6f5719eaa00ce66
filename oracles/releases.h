#pragma once

#include <string>

#include "oracles/system.h"

namespace emifuzz::oracles {

/// Writes a paragraph of Markdown on the releases that work and fail, or nothing if only one was tried.
std::string releases_paragraph(const BugReport& bug);

}  // namespace emifuzz::oracles
