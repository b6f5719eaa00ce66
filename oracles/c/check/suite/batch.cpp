#include "oracles/c/check/suite/batch.h"

#include <algorithm>
#include <span>

#include "mutators/c/bundle.h"
#include "mutators/c/frontend/preprocessed.h"
#include "mutators/c/generator/generate.h"
#include "mutators/c/probes.h"
#include "oracles/c/check/suite/pointer_build.h"
#include "oracles/c/search.h"

namespace emifuzz::oracles::c {
namespace {

constexpr const char* kTableSource = "table.c";
constexpr const char* kTableObject = "table.o";
constexpr const char* kRuntimeObject = "harness.o";
/// Halving costs several builds. A piece that an error points at costs one, and any number of those may go.
constexpr int kMostSearches = 8;
constexpr int kMostStarts = 4;
constexpr double kHarnessSeconds = 20;

using Builder = std::function<cc::Build(std::span<const std::size_t> pieces)>;

std::string join(const std::vector<Piece>& pieces, std::span<const std::size_t> chosen) {
  std::string text;
  for (const std::size_t index : chosen) text += pieces[index].text;
  return text;
}

std::vector<std::size_t> pointed_at(const std::vector<Piece>& pieces, std::span<const std::size_t> chosen,
                                    const cc::Build& failed) {
  std::vector<std::size_t> found;
  std::ptrdiff_t first_line = 1;
  for (const std::size_t index : chosen) {
    const std::ptrdiff_t end_line = first_line + std::ranges::count(pieces[index].text, '\n');
    if (std::ranges::any_of(failed.lines, [&](int line) { return first_line <= line && line < end_line; }))
      found.push_back(index);
    first_line = end_line;
  }
  // A linker names the function that it misses.
  const std::string missing = cc::capture(failed.message, "^undefined (.*)");
  for (const std::size_t index : chosen)
    if (const std::string name = cc::capture(missing, "[`' ]([A-Za-z_][A-Za-z_0-9]*)'?$");
        !name.empty() && mentions(pieces[index].text, name + "(") && !is_among(index, found))
      found.push_back(index);
  return found;
}

/// Returns every piece that fails without the others, or else one that fails with them.
std::vector<std::size_t> search(std::span<const std::size_t> failing, const Builder& build) {
  if (failing.size() == 1) return {failing.front()};
  std::vector<std::size_t> found;
  for (const auto half : {failing.first(failing.size() / 2), failing.subspan(failing.size() / 2)})
    if (found.size() < kMostSearches && !build(half).ok())
      std::ranges::copy(search(half, build), std::back_inserter(found));
  return found.empty() ? std::vector{failing.back()} : found;
}

/// Leaves out the pieces that spoil the build, and returns those that are in it.
std::vector<std::size_t> build_all(const std::vector<Piece>& pieces, std::vector<std::size_t> chosen,
                                   const Builder& build, BatchRun& run) {
  for (int searches = 0; !chosen.empty();) {
    cc::Build built = build(chosen);
    std::ranges::copy(built.features, std::back_inserter(run.features));
    for (const auto& [function, features] : built.features_by_function)
      if (const auto piece = lang::piece_with_name(function); piece && *piece < pieces.size())
        std::ranges::copy(features, std::back_inserter(run.features_by_piece[*piece]));
    if (built.ok()) return chosen;
    run.failure = built;
    std::vector<std::size_t> failing = pointed_at(pieces, chosen, built);
    if (failing.empty()) {
      const bool gives_up =
          ++searches > kMostSearches || built.status == cc::BuildStatus::out_of_resources || !build({}).ok();
      failing = gives_up ? chosen : search(chosen, build);
    }
    for (const std::size_t index : failing) {
      run.pieces[index].status = built.status;
      std::erase(chosen, index);
    }
  }
  return {};
}

BatchRun build_and_run(const std::vector<Piece>& pieces, const std::vector<std::size_t>& chosen,
                       const Builder& build,
                       const std::function<std::string(const std::string&)>& run_harness) {
  BatchRun run{std::vector<PieceRun>(pieces.size())};
  const std::vector<std::size_t> built = build_all(pieces, chosen, build, run);
  // Where the harness ends during one piece, it starts again after that.
  std::span<const std::size_t> waiting = built;
  for (int starts = 0; !waiting.empty() && starts < kMostStarts; ++starts) {
    std::string input;
    for (const std::size_t index : waiting) lang::append_calls(index, pieces[index].inputs, input);
    const std::vector<lang::CallRecord> records = lang::read_records(run_harness(input));
    for (std::span<const lang::CallRecord> rest = records; !waiting.empty();) {
      std::vector<lang::CallRecord>& own = run.pieces[waiting.front()].records.emplace();
      const std::size_t calls = pieces[waiting.front()].inputs.size();
      waiting = waiting.subspan(1);
      if (rest.size() < calls) break;
      std::ranges::copy(rest.first(calls), std::back_inserter(own));
      rest = rest.subspan(calls);
    }
  }
  return run;
}

void write_table(const Sandbox& sandbox, const Suite& suite, std::span<const std::size_t> chosen,
                 lang::HarnessKind kind) {
  std::vector<const lang::Unit*> units(suite.pieces.size());
  for (const std::size_t index : chosen) units[index] = suite.pieces[index].unit;
  sandbox.write(kTableSource, lang::harness_table(suite.parsed.first(), units, kind));
}

}  // namespace

std::string piece_text(const Program& program, const lang::Rewritten& rewritten, const lang::Unit& unit,
                       std::size_t index) {
  // An error has to point at a line of the batch.
  std::string text = rewritten.text(unit.declarations);
  if (program.files.size() > 1 || mentions(program.text, "#line")) text = lang::without_line_markers(text);
  return lang::make_piece(text, unit.own_names, index);
}

void filter_calls(Piece& piece,
                  const std::function<bool(const lang::Input&, const lang::CallRecord&)>& keep) {
  std::size_t kept = 0;
  for (std::size_t index = 0; index < piece.inputs.size(); ++index) {
    if (!keep(piece.inputs[index], piece.expected[index])) continue;
    std::swap(piece.inputs[kept], piece.inputs[index]);
    piece.expected[kept++] = piece.expected[index];
  }
  piece.inputs.resize(kept);
  piece.expected.resize(kept);
}

cc::Build Suite::prepare_harness(const Executor& executor) {
  const Setup& setup = executor.setup;
  const auto compile = [&](const cc::Compiler& compiler, Words flags, bool is_weak) {
    flags.emplace_back("-O0");
    const Object runtime = executor.object_by(compiler, {lang::harness_runtime()}, flags);
    table_object.clear();
    if (!runtime.bytes) return runtime.build;
    runtime_object = *runtime.bytes;
    if (!is_weak) return runtime.build;
    write_table(executor.sandbox, *this, indices(pieces.size()), lang::HarnessKind::weak);
    cc::Build build = compiler.build(
        executor.sandbox, {.flags = flags, .inputs = {kTableSource}, .output = kTableObject, .links = false});
    table_object = executor.sandbox.read(kTableObject);
    return build;
  };
  cc::Build build = executor.as_target([&] {
    return compile(setup.compiler, cc::meaning_of(setup.flag_sets.front()), setup.has_extensions());
  });
  // A small compiler may be unable to read the system's headers, which only the harness includes.
  const bool needs_help = !build.ok() && !setup.has_extensions() && !setup.machine.is_foreign;
  return needs_help ? compile(setup.clang, setup.dialect, /*is_weak=*/true) : build;
}

BatchRun run_on_reference(const Executor& executor, const Suite& suite) {
  const cc::Reference& reference = executor.setup.reference(executor.sandbox);
  const Project& project = suite.parsed.project;
  const Object runtime = executor.object_by(reference.compiler(), {lang::harness_runtime()},
                                            concatenate(executor.setup.dialect, {"-O1"}));
  if (!runtime.bytes) return {.pieces = std::vector<PieceRun>(suite.pieces.size()), .failure = runtime.build};
  executor.sandbox.write(kRuntimeObject, *runtime.bytes);
  write_table(executor.sandbox, suite, indices(suite.pieces.size()), lang::HarnessKind::for_reference);
  cc::Job job = reference.job(executor.sandbox, cc::Sanitizer::trap, project.waivers);
  job.inputs = concatenate(std::move(job.inputs), {kTableSource, kRuntimeObject});
  const Program& program = suite.parsed.first();
  const bool checks_pointers = add_pointer_checks(executor, program, job);
  // These checks take a third of the build's time, and the generator's pointers are sound by construction.
  if (!checks_pointers && std::ranges::none_of(suite.pieces, [&](const Piece& piece) {
        return lang::origin_of(program.name_of(piece.unit->entry)).empty();
      }))
    job.flags.emplace_back("-fno-sanitize=alignment,null,pointer-overflow");
  const Builder build = [&](std::span<const std::size_t> chosen) {
    return executor.build_with(
        reference.compiler(),
        project.with_text(std::string(lang::kProbePrelude) + join(suite.pieces, chosen)), job);
  };
  return build_and_run(suite.pieces, indices(suite.pieces.size()), build, [&](const std::string& input) {
    if (checks_pointers)
      return cc::Reference::run(executor.sandbox, kHarnessSeconds, {.input = input}).result.out;
    return cc::Machine().run(executor.sandbox, kHarnessSeconds, {.input = input}).out;
  });
}

BatchRun run_on_target(const Executor& executor, const Suite& suite, const std::vector<std::size_t>& chosen,
                       const Words& flags, bool wants_features) {
  const bool is_weak = !suite.table_object.empty();
  if (is_weak) executor.sandbox.write(kTableObject, suite.table_object);
  executor.sandbox.write(kRuntimeObject, suite.runtime_object);
  cc::Job job{.flags = flags, .wants_features = wants_features, .cpu_seconds = 60};
  job.inputs = concatenate(std::move(job.inputs), {is_weak ? kTableObject : kTableSource, kRuntimeObject});
  const Builder build = [&](std::span<const std::size_t> present) {
    if (!is_weak) write_table(executor.sandbox, suite, present, lang::HarnessKind::plain);
    return executor.build(suite.parsed.project.with_text(join(suite.pieces, present)), job);
  };
  return build_and_run(suite.pieces, chosen, build, [&](const std::string& input) {
    return executor.as_target(
        [&] { return executor.setup.machine.run(executor.sandbox, kHarnessSeconds, {.input = input}).out; });
  });
}

}  // namespace emifuzz::oracles::c
