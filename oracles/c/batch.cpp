#include "oracles/c/batch.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>

#include "mutators/c/bundle.h"
#include "mutators/c/probes.h"

namespace emifuzz::oracles::c {
namespace {

constexpr const char* kHarnessSource = "harness.c";
constexpr const char* kHarnessObject = "harness.o";
constexpr int kMostRebuilds = 6;
constexpr double kHarnessSeconds = 20;

using Builder = std::function<cc::Build(const std::string& text)>;

std::string join(const std::vector<Piece>& pieces, std::span<const std::size_t> chosen) {
  std::string text;
  for (const std::size_t index : chosen) text += pieces[index].text;
  return text;
}

/// The pieces that the errors point at or, failing that, one found by halving.
std::vector<std::size_t> culprits(const std::vector<Piece>& pieces, std::span<const std::size_t> chosen,
                                  const cc::Build& failed, const Builder& build) {
  std::vector<std::size_t> found;
  std::ptrdiff_t first_line = 1;
  for (const std::size_t index : chosen) {
    const std::ptrdiff_t end_line = first_line + std::ranges::count(pieces[index].text, '\n');
    if (std::ranges::any_of(failed.lines, [&](int line) { return first_line <= line && line < end_line; }))
      found.push_back(index);
    first_line = end_line;
  }
  if (!found.empty()) return found;
  while (chosen.size() > 1) {
    const auto half = chosen.first(chosen.size() / 2);
    chosen = build(join(pieces, half)).ok() ? chosen.subspan(half.size()) : half;
  }
  return {chosen.front()};
}

/// Leaves out the pieces that spoil the build, and returns those that are in it.
std::vector<std::size_t> build_all(const std::vector<Piece>& pieces, std::vector<std::size_t> chosen,
                                   const Builder& build, BatchRun& run) {
  for (int attempt = 0; !chosen.empty(); ++attempt) {
    cc::Build built = build(join(pieces, chosen));
    std::ranges::copy(built.features, std::back_inserter(run.features));
    for (const auto& [function, features] : built.features_by_function)
      if (const auto piece = lang::piece_with_name(function); piece && *piece < pieces.size())
        std::ranges::copy(features, std::back_inserter(run.features_by_piece[*piece]));
    if (built.ok()) return chosen;
    run.message = built.message;
    const bool is_hopeless = attempt == kMostRebuilds || built.status == cc::BuildStatus::gave_out ||
                             (built.lines.empty() && !build("").ok());
    for (const std::size_t index :
         is_hopeless ? std::vector(chosen) : culprits(pieces, chosen, built, build)) {
      run.pieces[index].status = built.status;
      std::erase(chosen, index);
    }
  }
  return {};
}

BatchRun build_and_run(Sandbox& sandbox, const cc::Compiler& builder, const std::vector<Piece>& pieces,
                       const std::vector<std::size_t>& chosen, const Builder& build) {
  BatchRun run{std::vector<PieceRun>(pieces.size())};
  const std::vector<std::size_t> built = build_all(pieces, chosen, build, run);
  if (built.empty()) return run;
  std::string orders;
  for (const std::size_t index : built) lang::order_calls(index, pieces[index].inputs, orders);
  const std::vector<lang::CallRecord> records =
      lang::read_records(builder.run(sandbox, kHarnessSeconds, {}, orders).out);
  std::span<const lang::CallRecord> rest = records;
  for (const std::size_t index : built) {
    std::vector<lang::CallRecord>& own = run.pieces[index].records.emplace();
    const std::size_t calls = pieces[index].inputs.size();
    if (rest.size() < calls) break;
    std::ranges::copy(rest.first(calls), std::back_inserter(own));
    rest = rest.subspan(calls);
  }
  return run;
}

void write_harness(Sandbox& sandbox, const lang::Program& program, const std::vector<Piece>& pieces,
                   bool for_reference) {
  std::vector<const lang::Unit*> units;
  std::ranges::transform(pieces, std::back_inserter(units), &Piece::unit);
  sandbox.write(kHarnessSource, lang::harness_source(program, units, for_reference));
}

}  // namespace

BatchRun run_on_reference(const Workbench& bench, const lang::Program& program,
                          const std::vector<Piece>& pieces) {
  write_harness(bench.sandbox, program, pieces, true);
  const Builder build = [&](const std::string& text) {
    bench.sandbox.write(cc::kSourceFile, std::string(lang::kProbePrelude) + text);
    return bench.setup.reference.build(bench.sandbox, cc::Sanitizer::trap, {kHarnessSource});
  };
  std::vector<std::size_t> all(pieces.size());
  std::iota(all.begin(), all.end(), 0);
  return build_and_run(bench.sandbox, bench.setup.reference.compiler(), pieces, all, build);
}

cc::Build prepare_harness(const Workbench& bench, const lang::Program& program,
                          const std::vector<Piece>& pieces) {
  write_harness(bench.sandbox, program, pieces, false);
  cc::Job job{.flags = cc::meaning_of(bench.setup.flag_sets.front()),
              .inputs = {kHarnessSource},
              .output = kHarnessObject,
              .links = false};
  job.flags.emplace_back("-O0");
  return bench.setup.compiler.build(bench.sandbox, job);
}

BatchRun run_on_target(const Workbench& bench, const std::vector<Piece>& pieces,
                       const std::vector<std::size_t>& chosen, const Words& flags, bool wants_features) {
  cc::Job job{.flags = flags, .wants_features = wants_features, .cpu_seconds = 60};
  job.inputs.emplace_back(kHarnessObject);
  const Builder build = [&](const std::string& text) { return bench.compile(text, job); };
  return build_and_run(bench.sandbox, bench.setup.compiler, pieces, chosen, build);
}

}  // namespace emifuzz::oracles::c
