#pragma once

#include <cstddef>
#include <vector>

#include "corpus/campaign_state.h"

namespace emifuzz::corpus {

inline constexpr std::size_t kMaxSamples = 200;

/// Adds the newest sample. However long a campaign runs, its samples stay few and spread over all of it.
void extend(std::vector<Sample>& timeline, const Sample& sample);

}  // namespace emifuzz::corpus
