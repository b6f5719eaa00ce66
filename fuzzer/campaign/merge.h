#pragma once

#include <functional>
#include <string>
#include <vector>

#include "corpus/files.h"

namespace emifuzz::fuzzer::campaign {

/// Joins the counts, findings and corpora of campaigns in `out`, along with what was merged there before. The
/// sources are only read, and may be running. Merging one again changes `out` only as far as it has changed.
///
/// Throws `corpus::BadInput`, having changed nothing, unless all are campaigns on one build. With
/// `across_builds` one system is enough, and the build of the last source becomes the folder's target.
void merge(const std::vector<corpus::Path>& sources, const corpus::Path& out, bool across_builds,
           const std::function<void(const std::string&)>& on_damage);

}  // namespace emifuzz::fuzzer::campaign
