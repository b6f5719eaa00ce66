#include "targets/cc/features.h"

#include <map>
#include <set>

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/DJB.h>

namespace emifuzz::targets::cc {
namespace {

struct Events {
  void add(llvm::StringRef function, llvm::StringRef pass, llvm::StringRef event) {
    const std::uint32_t hash = llvm::djbHash(event, llvm::djbHash(pass));
    features.insert({hash, (previous[function] * 0x9e3779b1U) + hash});
    previous[function] = hash;
  }

  std::map<llvm::StringRef, std::uint32_t> previous;
  std::set<std::uint32_t> features;
};

/// Reads lines such as: 44 fre "Eliminated" "main" 2
void read_statistics(std::string_view record, Events& events) {
  for (const llvm::StringRef line : process::lines_of(record)) {
    const auto [pass, quoted] = line.split(" \"");
    const auto [event, rest] = quoted.split("\" \"");
    // These measure the function's size, not what was done to it.
    if (event.starts_with("RPO") || event.contains("==")) continue;
    events.add(rest.split('"').first, pass, event);
  }
}

void read_remarks(std::string_view record, Events& events) {
  llvm::StringRef pass;
  llvm::StringRef name;
  for (llvm::StringRef line : process::lines_of(record)) {
    if (line.consume_front("Pass:")) pass = line.trim();
    if (line.consume_front("Name:")) name = line.trim();
    if (line.consume_front("Function:")) events.add(line.trim(), pass, name);
  }
}

}  // namespace

Words feature_flags(Family family) {
  const std::string file(kFeatureFile);
  if (family == Family::gcc) return {"-fdump-statistics=" + file};
  if (family != Family::clang) return {};
  // The passes left out remark on every function, at a cost.
  return {"-fsave-optimization-record", "-foptimization-record-file=" + file,
          "-foptimization-record-passes=inline|loop|licm|gvn|slp|tailcall|combine|jump|sccp|sroa|memcpy|dse"};
}

std::vector<std::uint32_t> features_in(Family family, std::string_view record) {
  Events events;
  if (family == Family::gcc) read_statistics(record, events);
  if (family == Family::clang) read_remarks(record, events);
  return {events.features.begin(), events.features.end()};
}

}  // namespace emifuzz::targets::cc
