#pragma once

#include "corpus/campaign_state.h"
#include "oracles/configurations.h"

/// Keeps a campaign's record of its covering array.
namespace emifuzz::fuzzer::campaign {

/// What `earlier` has covered stays if it is of the same array.
corpus::Walk walk_through(const oracles::Configurations& configurations, const corpus::Walk& earlier);

/// Takes the counters by which checks name their rows out of `counters`, and into `walk`.
void advance(corpus::Walk& walk, const oracles::Configurations& configurations, corpus::Counts& counters);

}  // namespace emifuzz::fuzzer::campaign
