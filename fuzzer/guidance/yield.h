#pragma once

#include <map>
#include <string>

#include "corpus/campaign_state.h"
#include "mutators/emphasis.h"

namespace emifuzz::fuzzer::guidance {

/// Says where a campaign's effort should go, by what has come of it so far. A relation, a family or a kind of
/// case gains for groups that are seldom hit, since more like them are likely to be left (the Good-Turing
/// estimate). It loses for hitting a group again and again. Each is measured against its share of the effort,
/// and none is ever starved.
mutators::Emphasis emphasis_by_yield(const corpus::Tally& tally,
                                     const std::map<std::string, corpus::GroupRecord>& groups);

}  // namespace emifuzz::fuzzer::guidance
