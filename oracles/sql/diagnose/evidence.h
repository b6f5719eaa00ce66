#pragma once

#include "oracles/sql/setup.h"

namespace emifuzz::oracles::sql {

/// Adds the clues and the facts to the diagnosis of a reduced failure, and the symptom to its title.
void add_evidence(Diagnosis& diagnosis, const Failure& failure, Setup& setup);

/// Says whether each of these `Clues::cures` cures the script.
bool has_cures(const Script& script, std::span<const std::string> cures, Setup& setup);

}  // namespace emifuzz::oracles::sql
