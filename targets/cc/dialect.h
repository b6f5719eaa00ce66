#pragma once

#include "targets/cc/compiler.h"

namespace emifuzz::targets::cc {

/// The flags with which another compiler reads C as this one does under `flags`: those that were given, and
/// its own defaults for the standard and for the sign of `char`. It only preprocesses.
Words probe_dialect(const Compiler& compiler, const Words& flags, process::Sandbox& sandbox);

}  // namespace emifuzz::targets::cc
