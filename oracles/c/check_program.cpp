#include <algorithm>
#include <set>

#include "oracles/c/check.h"
#include "oracles/c/judge.h"
#include "oracles/c/screen.h"

namespace emifuzz::oracles::c {
namespace {

/// Inlining and the like treat `main` specially, so some variants get a build of their own in any case.
constexpr std::size_t kVariantsBuiltAlone = 3;

std::size_t variants_for(Effort effort, const lang::Program& program) {
  if (effort == Effort::as_written) return 0;
  const std::size_t most = effort == Effort::sample ? 12 : 48;
  return std::clamp<std::size_t>(most * 2000 / (program.text.size() + 1), most / 4, most);
}

class ProgramCheck {
 public:
  ProgramCheck(const Workbench& bench, const lang::Program& program, Truth truth, const CheckOptions& options)
      : bench_(bench), program_(&program), truth_(std::move(truth)), effort_(options.effort) {
    mutators::Random random(options.seed);
    if (const std::size_t count = variants_for(effort_, program); count != 0)
      variants_ = plan_variants(bench.setup, program, truth_.profile, count, random);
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
  }

  Workbench bench_;
  const lang::Program* program_;
  Truth truth_;
  Effort effort_;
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
