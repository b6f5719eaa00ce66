#pragma once

namespace emifuzz::targets {

/// The CPU time of the calling process, without its children.
double own_cpu_seconds();

}  // namespace emifuzz::targets
