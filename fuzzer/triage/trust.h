#pragma once

#include <string>
#include <vector>

#include "corpus/campaign_state.h"
#include "corpus/finding_store.h"
#include "oracles/system.h"

/// A stored finding is data. These functions list what it would have emifuzz load or run that the user has
/// neither sealed, nor named, nor installed. Each entry completes "it would".
namespace emifuzz::fuzzer::triage {

using Actions = std::vector<std::string>;

/// `taken` holds the options that the finding gives, and the command line does not.
Actions untrusted_actions(const oracles::System& system, const corpus::StoredFinding& stored,
                          const oracles::DomainOptions& taken);

/// Judges a replay or a reduction, whose options come from `replay_options` with the same `given`.
Actions untrusted_in_replay(const oracles::System& system, const corpus::StoredFinding& stored,
                            const oracles::DomainOptions& given);
/// Judges a check on the user's own target, under the finding's flags.
Actions untrusted_on_target(const oracles::System& system, const corpus::StoredFinding& stored,
                            const oracles::DomainOptions& target);

/// Judges the target that a campaign's folder records.
Actions untrusted_in_target(const oracles::System& system, const corpus::Path& root,
                            const corpus::CampaignState& state);
/// Judges the cases of its corpus, up to the first that has any such action.
Actions untrusted_in_corpus(const oracles::System& system, const corpus::Path& root,
                            const corpus::CampaignState& state);

/// Says why `name` is not run, or returns an empty text if there is no action.
std::string refusal_of(const std::string& name, const Actions& actions);

}  // namespace emifuzz::fuzzer::triage
