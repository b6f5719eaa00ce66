#pragma once

#include <string>

#include "oracles/system.h"

namespace emifuzz::oracles::c {

/// A bug report in Markdown, with every file of the program and the commands that show the bug.
std::string markdown_report(const BugReport& bug);

}  // namespace emifuzz::oracles::c
