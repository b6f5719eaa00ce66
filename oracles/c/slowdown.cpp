#include "oracles/c/slowdown.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>

#include "mutators/c/suite.h"
#include "oracles/c/plan.h"
#include "oracles/c/truth.h"
#include "oracles/timing.h"

namespace emifuzz::oracles::c {
namespace {

using Texts = std::array<std::string, 2>;

constexpr std::string_view kOpening = "#pragma emifuzz slowdown\n#ifndef EMIFUZZ_FAST\n";
constexpr std::string_view kMiddle = "\n#else /* EMIFUZZ_FAST */\n";
constexpr std::string_view kClosing = "\n#endif\n";
/// Anything shorter is mostly the start of a process.
constexpr double kLeastSeconds = 0.02;
constexpr double kLongestRunSeconds = 10;

class Stopwatch {
 public:
  Stopwatch(const Workbench& bench, const Texts& texts, const Words& flags)
      : bench_(bench), texts_(texts), flags_(flags) {}

  /// Adds one verdict, and gives the failure if there is one.
  std::optional<Failure> judge(bool runs, std::vector<Verdict>& verdicts) {
    std::string_view activity = "compile";
    std::optional<Slowdown> slowdown =
        find_slowdown([&](std::size_t side) { return time_compile(side); }, kLeastSeconds);
    if (!slowdown && runs && !has_failed_) {
      activity = "run";
      slowdown = find_slowdown([&](std::size_t side) { return time_run(side); }, kLeastSeconds);
    }
    if (has_failed_) {
      verdicts.push_back({Outcome::inconclusive, kSlowdownRelation, "a side does not compile or run"});
      return std::nullopt;
    }
    verdicts.push_back({slowdown ? Outcome::violated : Outcome::holds, kSlowdownRelation});
    if (!slowdown) return std::nullopt;
    const std::string& slow = texts_.at(slowdown->slow_side);
    const std::string& fast = texts_.at(1 - slowdown->slow_side);
    return Failure{.kind = FailureKind::slowdown,
                   .relation = std::string(kSlowdownRelation),
                   .flags = flags_,
                   .repro = fmt::format("{}{}{}{}{}", kOpening, slow, kMiddle, fast, kClosing),
                   .twin = fast,
                   .expected = fmt::format("at most {} times the {} time that it has with {}",
                                           kSlowdownFactor, activity, kFastSideFlag),
                   .actual = slowdown->describe(),
                   .signature = fmt::format("{} time", activity)};
  }

 private:
  template <typename Work>
  std::optional<double> time(Work work) {
    const double before = bench_.sandbox.cpu_seconds();
    has_failed_ = has_failed_ || !work();
    return has_failed_ ? std::nullopt : std::optional(bench_.sandbox.cpu_seconds() - before);
  }

  std::optional<double> time_compile(std::size_t side) {
    return time([&] { return bench_.compile(texts_.at(side), {.flags = flags_, .links = false}).ok(); });
  }

  std::optional<double> time_run(std::size_t side) {
    has_failed_ = has_failed_ || !bench_.compile(texts_.at(side), {.flags = flags_}).ok();
    return time(
        [&] { return bench_.observe(bench_.setup.compiler, texts_.at(side), kLongestRunSeconds).exited(); });
  }

  const Workbench& bench_;
  const Texts& texts_;
  const Words& flags_;
  bool has_failed_ = false;
};

std::optional<Failure> judge_steps(const Workbench& bench, const lang::Program& program,
                                   const std::vector<lang::Step>& steps, const Words& flags,
                                   std::vector<Verdict>& verdicts) {
  const Texts texts = {program.text, lang::Rewritten(program, steps).text()};
  std::optional<Failure> failure =
      Stopwatch(bench, texts, flags).judge(program.function_named("main").has_value(), verdicts);
  if (failure) {
    failure->source = program.text;
    failure->steps = lines_of(steps);
  }
  return failure;
}

void time_variants(const Workbench& bench, const lang::Program& program, std::size_t count,
                   const std::vector<Words>& flag_sets, mutators::Random& random, Report& report) {
  const lang::Analyses analyses(program);
  const lang::Profile nothing_known;
  std::vector<const lang::Mutator*> mutators;
  std::ranges::copy_if(lang::all_mutators(), std::back_inserter(mutators), &lang::Mutator::is_neutral);
  random.shuffle(mutators);
  for (const lang::Mutator* mutator : mutators) {
    const std::vector<lang::Step> steps =
        lang::draw_steps(*mutator, {}, analyses.with(nothing_known, program), program.functions(), random);
    if (steps.empty()) continue;
    if (auto failure = judge_steps(bench, program, steps, random.pick(flag_sets), report.verdicts))
      return report.failures.push_back(std::move(*failure));
    if (--count == 0) return;
  }
}

}  // namespace

void check_time(const Workbench& bench, const std::string& name, const lang::Program& program,
                const CheckOptions& options, const std::vector<Words>& flag_sets, Report& report) {
  mutators::Random random(options.seed);
  const bool is_sample = options.effort == Effort::sample;
  if (program.function_named("main")) {
    if (const Truth truth = establish_truth(bench, program); truth.objection) {
      report.refusal = refusal_line(name, *truth.objection);
      return;
    }
    return time_variants(bench, program, is_sample ? 2 : SIZE_MAX, flag_sets, random, report);
  }
  std::vector<lang::Unit> units = lang::find_units(program, lang::EffectAnalysis(program));
  random.shuffle(units);
  units.resize(std::min<std::size_t>(units.size(), is_sample ? 8 : 64));
  for (const lang::Unit& unit : units)
    if (const lang::Parsed alone = bench.setup.parse(lang::Rewritten(program, {}).text(unit.declarations));
        alone.program)
      time_variants(bench, *alone.program, 1, flag_sets, random, report);
}

bool states_slowdown(std::string_view text) {
  return text.starts_with(kOpening) && text.find(kMiddle) != std::string_view::npos &&
         text.ends_with(kClosing);
}

Report check_stated_slowdown(const Workbench& bench, const std::string& text,
                             const std::vector<Words>& flag_sets) {
  const auto [slow, fast] =
      llvm::StringRef(text).drop_front(kOpening.size()).drop_back(kClosing.size()).split(kMiddle);
  const Texts texts = {slow.str(), fast.str()};
  const lang::Parsed parsed = bench.setup.parse(texts[0]);
  Report report;
  for (const Words& flags : flag_sets) {
    std::optional<Failure> failure =
        Stopwatch(bench, texts, flags)
            .judge(parsed.program && parsed.program->function_named("main"), report.verdicts);
    if (!failure) continue;
    failure->source = text;
    report.failures.push_back(std::move(*failure));
    break;
  }
  return report;
}

Failure shrink_slowdown(const Workbench& bench, const Failure& failure, const ShrinkOptions& options) {
  const lang::Parsed source = bench.setup.parse(failure.source);
  std::vector<lang::Step> steps = steps_of(failure.steps);
  Failure best = failure;
  std::vector<Verdict> verdicts;
  for (std::size_t index = steps.size();
       source.program && index-- > 0 && steps.size() > 1 && !options.should_stop();) {
    std::vector<lang::Step> fewer = steps;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(index));
    std::optional<Failure> smaller = judge_steps(bench, *source.program, fewer, failure.flags, verdicts);
    if (!smaller) continue;
    steps = std::move(fewer);
    best = std::move(*smaller);
    options.on_progress(best);
  }
  return best;
}

}  // namespace emifuzz::oracles::c
