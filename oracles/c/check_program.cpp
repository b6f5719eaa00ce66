#include <algorithm>
#include <set>

#include "oracles/c/check.h"
#include "oracles/c/judge.h"
#include "oracles/c/screen.h"
#include "targets/cc/training.h"

namespace emifuzz::oracles::c {
namespace {

using targets::process::concatenate;

/// Inlining and the like treat `main` specially, so some variants get a build of their own in any case.
constexpr std::size_t kVariantsBuiltAlone = 4;

std::size_t variants_for(Effort effort, const lang::Program& program) {
  if (effort == Effort::as_written) return 0;
  const std::size_t most = effort == Effort::sample ? 8 : 64;
  return std::clamp<std::size_t>(most * 2000 / (program.text.size() + 1), most / 4, most);
}

bool optimises(const Words& flags) { return std::ranges::count(flags, "-O0") == 0; }

class ProgramCheck {
 public:
  ProgramCheck(const Workbench& bench, const lang::Program& program, Truth truth, const CheckOptions& options)
      : bench_(bench),
        program_(&program),
        truth_(std::move(truth)),
        effort_(options.effort),
        random_(options.seed) {
    if (const std::size_t count = variants_for(effort_, program); count != 0)
      variants_ = plan_variants(bench, program, truth_.profile, count, random_);
  }

  Report run(const std::string& name, const std::vector<Words>& flag_sets) {
    std::vector<cc::Build> rejections;
    std::vector<const Words*> passed;
    for (const Words& flags : flag_sets) {
      Judgement source = judge(bench_, *program_, truth_, {{}, program_->text},
                               {.flags = flags, .wants_features = effort_ == Effort::sample});
      std::ranges::copy(source.build.features, std::back_inserter(report_.features));
      if (source.build.status == cc::BuildStatus::rejected) rejections.push_back(source.build);
      if (source.verdict.outcome == Outcome::holds) passed.push_back(&flags);
      if (bench_.setup.judges_source || effort_ == Effort::as_written) record(std::move(source));
    }
    if (rejections.size() == flag_sets.size()) {
      const cc::Build& build = rejections.front();
      return {.refusal =
                  refusal_line(name, {build.lines.empty() ? 0 : build.lines.front(),
                                      bench_.setup.compiler.version() + " rejects it: " + build.message})};
    }
    if (bench_.setup.judges_profile && effort_ != Effort::as_written) check_trained(passed);
    // If the source goes wrong itself, its variants would mostly show the same bug again.
    if (!report_.failures.empty()) variants_.clear();
    for (const Words* flags : passed)
      if (!variants_.empty()) check_variants(*flags);
    report_.counters = {{"functions-compared", 1 + compared_.size()},
                        {"variants", variants_.size()},
                        {"variants.failed", rejected_.size()}};
    return std::move(report_);
  }

 private:
  void record(Judgement judgement) {
    report_.verdicts.push_back(std::move(judgement.verdict));
    if (!judgement.failure) return;
    if (std::ranges::count(report_.failures, judgement.failure->signature, &Failure::signature) == 0)
      report_.failures.push_back(std::move(*judgement.failure));
  }

  /// A compiler need not support a further flag, so only a crash or a wrong result counts against it.
  bool holds_with(const Side& side, const Words& flags, std::string_view further) {
    Judgement judgement =
        judge(bench_, *program_, truth_, side, {.flags = concatenate(flags, {std::string(further)})});
    if (judgement.build.status == cc::BuildStatus::rejected)
      judgement.verdict.reason = "the compiler cannot build with " + std::string(further);
    const bool failed = judgement.failure.has_value();
    record(std::move(judgement));
    return !failed;
  }

  void check_trained(std::vector<const Words*> flag_sets) {
    std::erase_if(flag_sets, [](const Words* flags) {
      return !optimises(*flags) || std::ranges::count(*flags, cc::kProfileUse) != 0;
    });
    if (effort_ == Effort::sample && !flag_sets.empty()) flag_sets = {random_.pick(flag_sets)};
    for (const Words* flags : flag_sets)
      if (!report_.failures.empty() || !holds_with({{}, program_->text}, *flags, cc::kProfileUse)) return;
  }

  /// The source goes along as a control: if it behaves otherwise there, this program cannot share a file.
  Screened screen(const Words& flags) {
    std::vector<std::string> texts;
    for (const Side& variant : variants_) texts.push_back(variant.text);
    texts.push_back(program_->text);
    Screened screened = screen_on_target(bench_, texts, program_->own_names, flags, truth_.run_seconds);
    return screened && screened->back() == truth_.behaviour ? screened : std::nullopt;
  }

  void check_variants(const Words& flags) {
    const Screened screened = screen(flags);
    const std::size_t count = screened ? variants_.size() : (variants_.size() + 1) / 2;
    for (std::size_t index = 0; index < count; ++index) {
      const bool seems_right = screened && (*screened)[index] == truth_.behaviour;
      if (seems_right && (effort_ == Effort::sample || index >= kVariantsBuiltAlone)) {
        report_.verdicts.push_back({Outcome::holds, variants_[index].relation()});
        compared_.insert(index);
        continue;
      }
      Judgement judgement = judge(bench_, *program_, truth_, variants_[index], {.flags = flags});
      (judgement.build.status == cc::BuildStatus::rejected ? rejected_ : compared_).insert(index);
      const bool failed = judgement.failure.has_value();
      record(std::move(judgement));
      if (failed) return;
    }
    const auto split = std::ranges::find_if(variants_, [](const Side& variant) {
      return variant.text.find(lang::kBeginFile) != std::string::npos;
    });
    if (split != variants_.end() && optimises(flags) && bench_.setup.compiler.family() != cc::Family::other)
      holds_with(*split, flags, "-flto");
  }

  Workbench bench_;
  const lang::Program* program_;
  Truth truth_;
  Effort effort_;
  mutators::Random random_;
  std::vector<Side> variants_;
  std::set<std::size_t> compared_;
  std::set<std::size_t> rejected_;
  Report report_;
};

}  // namespace

Report check_program(const Workbench& bench, const std::string& name, const lang::Program& program,
                     const CheckOptions& options, const std::vector<Words>& flag_sets) {
  Truth truth = establish_truth(bench, program);
  if (truth.objection) return {.refusal = refusal_line(name, *truth.objection)};
  return ProgramCheck(bench, program, std::move(truth), options).run(name, flag_sets);
}

}  // namespace emifuzz::oracles::c
