#pragma once

#include <functional>

#include "mutators/sql/shrink/specimen.h"

namespace emifuzz::mutators::sql {

/// Takes a candidate, and says whether it was kept.
using Offer = std::function<bool(Specimen)>;

/// Offers ways to say much the same with plainer constructs, until one is kept. Each changes several places
/// at once. They remove what only carries a bug's values around, so that its cases end up alike.
bool offer_restatements(const Specimen& specimen, const Offer& offer);

}  // namespace emifuzz::mutators::sql
