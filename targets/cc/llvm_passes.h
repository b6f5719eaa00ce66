#pragma once

#include <string>
#include <string_view>

namespace emifuzz::targets::cc {

/// Returns a pass as `opt -passes` takes it, or nothing if it belongs to the code generator. `pass` is a name
/// from `llvm_passes_in`, and `pipeline` is what the compiler prints for -print-pipeline-passes.
std::string opt_pass(std::string_view pass, std::string_view pipeline);

}  // namespace emifuzz::targets::cc
