#pragma once

#include <string>
#include <string_view>

#include "corpus/finding.h"
#include "corpus/tally.h"
#include "fuzzer/triage/replay.h"
#include "oracles/system.h"

/// These functions convert between the oracles' values and the corpus's, as neither library knows the other.
namespace emifuzz::fuzzer::triage {

corpus::Evidence evidence_of(const oracles::Failure& failure);
/// Throws `corpus::BadInput` for a kind that this release does not know.
oracles::Failure failure_of(const corpus::Finding& finding);
oracles::BugReport bug_report_of(const corpus::Finding& finding);

corpus::Clues stored_clues(const oracles::Clues& clues);
oracles::Clues clues_of(const corpus::Finding& finding);

corpus::Target target_of(const oracles::Domain& domain);
/// Returns the options with which every command replays or reduces a finding. Whatever `given` leaves open is
/// taken from the recorded target and from the flags of the failure.
oracles::DomainOptions replay_options(const oracles::System& system, const corpus::Target& recorded,
                                      const std::vector<std::string>& flags,
                                      const oracles::DomainOptions& given);

/// Returns a finding as it is replayed on a target that the user has named, under these flags.
Replayable on_target(const oracles::System& system, oracles::DomainOptions target,
                     const std::vector<std::string>& flags, const corpus::Finding& finding);

/// Makes a pending finding of a failure, with an id that follows from its content.
corpus::Finding new_finding(const oracles::Failure& failure, const corpus::Target& target,
                            std::string_view extension);

corpus::Tally tally_of(const oracles::Report& report);

}  // namespace emifuzz::fuzzer::triage
