#include "oracles/c/check/slowdown.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include "mutators/c/suite.h"
#include "oracles/c/check/variants.h"
#include "oracles/c/expect/validate.h"
#include "oracles/c/search.h"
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

class SlowdownCheck {
 public:
  /// Each text takes the place of the project's first source.
  SlowdownCheck(const Executor& executor, const Project& project, const Texts& texts, const Words& flags)
      : executor_(executor), project_(project), texts_(texts), flags_(flags) {}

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
    return Failure{
        .kind = FailureKind::slowdown,
        .relation = std::string(kSlowdownRelation),
        .flags = flags_,
        .repro =
            project_.with_text(fmt::format("{}{}{}{}{}", kOpening, slow, kMiddle, fast, kClosing)).to_text(),
        .twin = project_.with_text(fast).to_text(),
        .expected = fmt::format("at most {} times the {} time that it has with {}", kSlowdownFactor, activity,
                                kFastSideFlag),
        .actual = slowdown->describe(),
        .signature = fmt::format("{} time", activity),
        .found_by = "variant"};
  }

 private:
  template <typename Work>
  std::optional<double> time(Work work) {
    const double before = executor_.sandbox.cpu_seconds();
    has_failed_ = has_failed_ || !work();
    return has_failed_ ? std::nullopt : std::optional(executor_.sandbox.cpu_seconds() - before);
  }

  std::optional<double> time_compile(std::size_t side) {
    return time([&] {
      return executor_.build(project_.with_text(texts_.at(side)), {.flags = flags_, .links = false}).ok();
    });
  }

  std::optional<double> time_run(std::size_t side) {
    has_failed_ =
        has_failed_ || !executor_.build(project_.with_text(texts_.at(side)), {.flags = flags_}).ok();
    return time([&] { return executor_.run(project_, kLongestRunSeconds).exited(); });
  }

  const Executor& executor_;
  const Project& project_;
  const Texts& texts_;
  const Words& flags_;
  bool has_failed_ = false;
};

std::optional<Failure> judge_steps(const Executor& executor, const ParsedProject& parsed,
                                   const std::vector<Step>& steps, const Words& flags,
                                   std::vector<Verdict>& verdicts) {
  const Program& program = parsed.first();
  const Texts texts = {program.text, lang::Rewritten(program, steps).text()};
  std::optional<Failure> failure =
      SlowdownCheck(executor, parsed.project, texts, flags).judge(parsed.is_run(), verdicts);
  if (failure) {
    failure->source = parsed.project.to_text();
    failure->steps = lines_of(steps);
  }
  return failure;
}

void time_variants(const Executor& executor, const ParsedProject& parsed, std::size_t count,
                   const std::vector<Words>& flag_sets, mutators::Random& random, Report& report) {
  const Program& program = parsed.first();
  const lang::Analyses analyses(program);
  const Profile nothing_known;
  std::vector<const lang::Mutator*> mutators;
  std::ranges::copy_if(lang::all_mutators(), std::back_inserter(mutators), &lang::Mutator::is_neutral);
  random.shuffle(mutators);
  for (const lang::Mutator* mutator : mutators) {
    const std::vector<Step> steps =
        lang::draw_steps(*mutator, {}, analyses.with(nothing_known, program, executor.setup.has_extensions()),
                         program.functions(), random);
    if (steps.empty()) continue;
    if (auto failure = judge_steps(executor, parsed, steps, random.pick(flag_sets), report.verdicts))
      return report.failures.push_back(std::move(*failure));
    if (--count == 0) return;
  }
}

}  // namespace

void check_time(const Executor& executor, const std::string& name, const ParsedProject& parsed,
                const CheckOptions& options, const std::vector<Words>& flag_sets, Report& report) {
  mutators::Random random(options.seed);
  const bool is_sample = options.effort == Effort::sample;
  if (parsed.is_run()) {
    if (const std::optional<Refusal> refusal = validate(executor, parsed)->refusal) {
      report.refusal = refusal->to_line(name);
      return;
    }
  }
  if (parsed.has_main())
    return time_variants(executor, parsed, is_sample ? 2 : SIZE_MAX, flag_sets, random, report);
  const Program& program = parsed.first();
  std::vector<lang::Unit> units = lang::find_units(program, lang::EffectAnalysis(program));
  random.shuffle(units);
  units.resize(std::min<std::size_t>(units.size(), is_sample ? 8 : 64));
  for (const lang::Unit& unit : units)
    if (const ParsedProject alone = executor.setup.parse_project(
            parsed.project.with_text(lang::Rewritten(program, {}).text(unit.declarations)));
        !alone.refusal)
      time_variants(executor, alone, 1, flag_sets, random, report);
}

bool states_slowdown(std::string_view text) {
  return text.starts_with(kOpening) && text.find(kClosing, text.find(kMiddle)) != std::string_view::npos;
}

Report check_stated_slowdown(const Executor& executor, const std::string& text,
                             const std::vector<Words>& flag_sets) {
  const Project project = Project::from_text(text);
  const auto [slow, fast] =
      llvm::StringRef(project.text()).drop_front(kOpening.size()).rsplit(kClosing).first.split(kMiddle);
  const Texts texts = {slow.str(), fast.str()};
  const ParsedProject parsed = executor.setup.parse_project(project.with_text(texts[0]));
  Report report;
  for (const Words& flags : flag_sets) {
    std::optional<Failure> failure =
        SlowdownCheck(executor, project, texts, flags).judge(parsed.is_run(), report.verdicts);
    if (!failure) continue;
    failure->source = text;
    report.failures.push_back(std::move(*failure));
    break;
  }
  return report;
}

Failure shrink_slowdown(const Executor& executor, const Failure& failure, const ShrinkOptions& options) {
  const ParsedProject source = executor.setup.parse_project(Project::from_text(failure.source));
  if (source.refusal) return failure;
  Failure best = failure;
  std::vector<Verdict> verdicts;
  minimise(steps_of(failure.steps), options.should_stop, [&](const std::vector<Step>& fewer) {
    const auto smaller =
        fewer.empty() ? std::nullopt : judge_steps(executor, source, fewer, failure.flags, verdicts);
    if (smaller) options.on_progress(best = *smaller);
    return smaller.has_value();
  });
  return best;
}

}  // namespace emifuzz::oracles::c
