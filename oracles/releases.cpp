#include "oracles/releases.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "oracles/markdown.h"

namespace emifuzz::oracles {

std::string releases_paragraph(const BugReport& bug) {
  const std::vector<ReleaseResult>& releases = bug.releases;
  if (releases.size() < 2) return "";
  const auto line = [&](std::string_view label, bool fails) {
    std::vector<std::string> versions;
    for (const ReleaseResult& release : releases)
      if (release.fails == fails) versions.push_back(prose(release.version));
    return versions.empty() ? "" : fmt::format("- {}: {}\n", label, fmt::join(versions, ", "));
  };
  std::string text = line("Fails on", true) + line("Works on", false);
  const auto first_bad = std::ranges::find(releases, true, &ReleaseResult::fails);
  if (first_bad != releases.begin() && first_bad != releases.end())
    text += fmt::format("- It is a regression between {} and {}.\n", prose(std::prev(first_bad)->version),
                        prose(first_bad->version));
  return text + "\n";
}

}  // namespace emifuzz::oracles
