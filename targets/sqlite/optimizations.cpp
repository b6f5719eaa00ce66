#include "targets/sqlite/optimizations.h"

#include <array>
#include <string_view>

#include <fmt/core.h>

namespace emifuzz::targets::sqlite {
namespace {

constexpr std::array<std::string_view, kOptimizationBits> kNames = {
    "QueryFlattener", "WindowFunc",   "GroupByOrder",   "FactorOutConst", "DistinctOpt", "CoverIdxScan",
    "OrderByIdxJoin", "Transitive",   "OmitNoopJoin",   "CountOfView",    "CursorHints", "Stat4",
    "PushDown",       "SimplifyJoin", "SkipScan",       "PropagateConst", "MinMaxOpt",   "SeekScan",
    "OmitOrderBy",    "BloomFilter",  "BloomPulldown",  "BalancedMerge",  "ReleaseReg",  "FlttnUnionAll",
    "IndexedExpr",    "Coroutines",   "NullUnusedCols", "OnePass",        "OrderBySubq", "StarQuery",
    "ExistsToJoin",   "UnionLimit"};

}  // namespace

std::string optimization_name(unsigned bit, int version) {
  // The bits were renumbered for 3.22. Since then only these two have had another meaning.
  const bool reused = (bit == 1 && version < 3'025'000) || (bit == 17 && version < 3'036'000);
  if (version < 3'022'000 || reused) return fmt::format("optimisation {:#x}", 1U << bit);
  return fmt::format("SQLITE_{}", kNames.at(bit));
}

}  // namespace emifuzz::targets::sqlite
