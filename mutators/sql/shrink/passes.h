#pragma once

#include <functional>

#include "mutators/sql/shrink/specimen.h"

namespace emifuzz::mutators::sql {

using StillFails = std::function<bool(const Specimen&)>;

/// Shrinks until no single edit helps, or until `should_stop`. Only candidates of lower complexity are tried.
Specimen shrink(Specimen specimen, const StillFails& still_fails, const std::function<bool()>& should_stop);

}  // namespace emifuzz::mutators::sql
