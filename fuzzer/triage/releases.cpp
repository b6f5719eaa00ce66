#include "fuzzer/triage/releases.h"

#include <algorithm>
#include <cstring>
#include <ranges>

namespace emifuzz::fuzzer::triage {
namespace {

using corpus::ReleaseResult;

bool is_older(const std::string& version, const std::string& than) {
  return strverscmp(version.c_str(), than.c_str()) < 0;
}

auto find_release(auto& results, const ReleaseResult& wanted) {
  return std::ranges::find_if(results, [&](const ReleaseResult& each) {
    return each.version == wanted.version && each.build == wanted.build;
  });
}

}  // namespace

std::vector<ReleaseResult> releases_of(const corpus::Finding& finding) {
  std::vector<ReleaseResult> sorted = {{finding.target.version, finding.target.build, /*fails=*/true}};
  for (const ReleaseResult& result : finding.releases)
    if (find_release(sorted, result) == sorted.end())
      sorted.insert(std::ranges::upper_bound(sorted, result.version, is_older, &ReleaseResult::version),
                    result);
  return sorted;
}

std::vector<ReleaseResult> versions_of(const corpus::Finding& finding) {
  std::vector<ReleaseResult> shown;
  for (ReleaseResult& result : releases_of(finding)) {
    const auto namesake = std::ranges::find(shown, result.version, &ReleaseResult::version);
    if (namesake != shown.end() && namesake->fails != result.fails) result.version += " (another build)";
    if (std::ranges::count(shown, result.version, &ReleaseResult::version) == 0)
      shown.push_back(std::move(result));
  }
  return shown;
}

bool record_release(corpus::Finding& finding, const CaseResult& result) {
  if ((result.status != CaseStatus::fails && result.status != CaseStatus::passes) ||
      finding.target.is_same_release({result.target.name, result.target.version, "", result.target.build}))
    return false;
  const ReleaseResult release{result.target.version, result.target.build, result.status == CaseStatus::fails,
                              result.report.answer};
  if (const auto earlier = find_release(finding.releases, release); earlier != finding.releases.end()) {
    *earlier = release;
  } else {
    finding.releases.push_back(release);
  }
  return true;
}

bool has_newer_result(const corpus::Finding& finding, const std::string& version, bool fails) {
  return std::ranges::any_of(releases_of(finding), [&](const ReleaseResult& each) {
    return each.fails == fails && is_older(version, each.version);
  });
}

bool differ_by_release(const corpus::Finding& left, const corpus::Finding& right) {
  if (left.releases.empty() && right.releases.empty()) return false;
  const std::vector<ReleaseResult> theirs = releases_of(right);
  const std::vector<ReleaseResult> ours = releases_of(left);
  for (const ReleaseResult& result : ours | std::views::reverse) {
    const auto other = find_release(theirs, result);
    if (other == theirs.end()) continue;
    if (other->fails != result.fails) return true;
    if (result.fails && is_older(result.version, left.target.version) &&
        is_older(result.version, right.target.version))
      break;
  }
  return false;
}

}  // namespace emifuzz::fuzzer::triage
