#pragma once

#include "oracles/c/workbench.h"

namespace emifuzz::oracles::c {

/// A user's file as one text that stands alone: with the headers of its own project in place of their
/// #include lines, and with the inputs from the command line. Its lines keep their numbers.
Case self_contained(const Setup& setup, const Case& source);

}  // namespace emifuzz::oracles::c
