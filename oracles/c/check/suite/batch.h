#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "mutators/c/harness.h"
#include "oracles/c/executor.h"

/// These functions build and run the pieces of a suite, all in one file.
namespace emifuzz::oracles::c {

/// A `Piece` is a unit of a suite, or a variant of one, under names of its own.
struct Piece {
  const lang::Unit* unit = nullptr;
  std::vector<Step> steps;
  std::string text;
  std::vector<lang::Input> inputs;
  /// The reference gave these records, one for each input.
  std::vector<lang::CallRecord> expected;
};

/// Returns the text of piece number `index`: the declarations of a unit, as `rewritten` has them.
std::string piece_text(const Program& program, const lang::Rewritten& rewritten, const lang::Unit& unit,
                       std::size_t index);

void filter_calls(Piece& piece, const std::function<bool(const lang::Input&, const lang::CallRecord&)>& keep);

/// A `PieceRun` holds what became of one piece in one build.
struct PieceRun {
  /// This is the status of the piece alone, if it spoilt the build.
  cc::BuildStatus status = cc::BuildStatus::built;
  /// This is unset if the harness ended before the piece's turn, and empty if it ended during it.
  std::optional<std::vector<lang::CallRecord>> records;
};

struct BatchRun {
  std::vector<PieceRun> pieces;
  std::vector<std::uint32_t> features;
  /// These features are known to come from one piece, whose number is the key.
  std::map<std::size_t, std::vector<std::uint32_t>> features_by_piece;
  /// This is the last build that failed.
  cc::Build failure;
};

/// A `Suite` holds the pieces of one round, and the file that they come from.
struct Suite {
  const ParsedProject& parsed;
  std::vector<Piece> pieces;
  /// The harness is built once for all sets of flags.
  std::string runtime_object;
  /// This is empty for a compiler without weak symbols, which gets a table of just the pieces that are in
  /// each build.
  std::string table_object;

  cc::Build prepare_harness(const Executor& executor);
};

/// Every piece must have its probes in it.
BatchRun run_on_reference(const Executor& executor, const Suite& suite);

/// Builds and runs only the `chosen` pieces, which are in ascending order.
BatchRun run_on_target(const Executor& executor, const Suite& suite, const std::vector<std::size_t>& chosen,
                       const Words& flags, bool wants_features);

}  // namespace emifuzz::oracles::c
