#include "targets/cc/llvm_passes.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Passes/PassBuilder.h>

namespace emifuzz::targets::cc {

std::string opt_pass(std::string_view pass, std::string_view pipeline) {
  // Most releases log the name of a pass's class. Our own LLVM knows what the pipeline calls that.
  llvm::PassInstrumentationCallbacks callbacks;
  const llvm::PassBuilder builder(nullptr, {}, std::nullopt, &callbacks);
  const llvm::StringRef known = callbacks.getPassNameForClassName(pass);
  const llvm::StringRef name = known.empty() ? llvm::StringRef(pass) : known;
  llvm::SmallVector<llvm::StringRef> entries;
  llvm::SplitString(pipeline, entries, ",()\n");
  // The entry has the pass's parameters too.
  for (const llvm::StringRef entry : entries)
    if (entry.split('<').first == name) return entry.str();
  return "";
}

}  // namespace emifuzz::targets::cc
