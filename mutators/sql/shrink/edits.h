#pragma once

#include <functional>
#include <vector>

#include "mutators/sql/shrink/candidate.h"

namespace emifuzz::mutators::sql {

/// Returns nodes that might stand in for this one, boldest first. They need not mean the same, or even be
/// valid: the reducer keeps one only if the failure stays.
std::vector<Node> simplifications(const Node& node);

/// Removes the statements from `first` to `last` (exclusive), and all that need them: the rows, indexes and
/// triggers of a table, the views on it, and the views on those.
std::vector<Node> without_dependents(const std::vector<Node>& statements, std::size_t first, std::size_t last,
                                     const Language& language);

/// Takes a candidate, and says whether it was kept.
using Offer = std::function<bool(Candidate)>;

/// Offers ways to say much the same with plainer constructs, until one is kept. Each changes several places
/// at once. They remove what only carries a bug's values around, so that its cases end up alike.
bool offer_restatements(const Candidate& current, const Offer& offer);

}  // namespace emifuzz::mutators::sql
