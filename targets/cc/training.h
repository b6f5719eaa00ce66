#pragma once

#include <functional>
#include <string_view>

#include "targets/cc/compiler.h"

namespace emifuzz::targets::cc {

/// Among a job's flags, this asks for a profile-guided build.
inline constexpr std::string_view kProfileUse = "-fprofile-use";

/// Builds with instrumentation, has `train` run that, and builds again with the profile.
Build build_with_profile(const Compiler& compiler, process::Sandbox& sandbox, const Job& job,
                         const std::function<void()>& train);

}  // namespace emifuzz::targets::cc
