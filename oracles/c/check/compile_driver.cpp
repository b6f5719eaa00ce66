#include <algorithm>

#include "oracles/c/check/driver.h"

namespace emifuzz::oracles::c {
namespace {

constexpr std::size_t kFilesPerRound = 8;

class CompileDriver : public Driver {
 public:
  using Driver::Driver;

  std::optional<Refusal> validate(const Executor& /*executor*/, Report& report) override {
    const std::optional<Refusal>& refusal = request_.parsed.refusal;
    if (std::ranges::any_of(project_.sources, [](const lang::Source& source) {
          return source.text.size() > lang::kLargestProgram;
        }))
      return refusal;
    // The compiler under test may take what Clang does not.
    if (refusal) report.notes.push_back("no variants were made of " + refusal->to_line(request_.name));
    return std::nullopt;
  }

  [[nodiscard]] std::size_t usual_variants() const override {
    // A generated suite is new code already, and takes seconds to compile.
    if (is_sample_) return project_.text().size() > 20'000 ? 1 : 4;
    return std::max<std::size_t>(16, 2 * project_.sources.size());
  }

  Round derive(const Executor& executor, std::size_t most) override {
    Round round;
    sides_.clear();
    if (++rounds_ == 1) {
      for (std::size_t source = 0; source < project_.sources.size(); ++source)
        sides_.push_back({.text = project_.sources[source].text, .source = source});
    } else if (!has_failed_ && most > 0) {
      if (!variants_) variants_.emplace(executor, request_.parsed, profiles_, random_, std::nullopt);
      sides_ = variants_->next(std::min(most, kFilesPerRound));
      round.variants = sides_.size();
    }
    for (std::size_t set = 0; set < request_.flag_sets.size(); ++set)
      for (std::size_t side = 0; side < sides_.size(); ++side)
        round.batches.push_back({set, request_.flag_sets[set], {side}});
    return round;
  }

  Screening screen(const Executor& executor, const Batch& batch) override {
    Screening screening;
    if (rounds_ > 1 && request_.should_stop()) return screening;
    const Side& side = sides_[batch.sides.front()];
    const cc::Build build = executor.build(alone(side.source).with_text(side.text),
                                           {.flags = batch.flags, .wants_features = is_sample_});
    screening.features = build.features;
    const State state = build.ok() ? State::agrees : state_of_failed(build, screening);
    screening.results.push_back(
        {batch.sides.front(), state, side.relation(), build.message, {.output = build.message}});
    return screening;
  }

  [[nodiscard]] std::size_t origin_of(std::size_t side) const override { return sides_[side].source; }

  Confirmation confirm(const Executor& executor, const Mismatch& mismatch) override {
    Side side = sides_[mismatch.screened.side];
    const Project source = alone(std::exchange(side.source, 0));
    Confirmation confirmation = judge(executor, source, side, mismatch.batches.front()->flags);
    has_failed_ |= confirmation.failure.has_value();
    return confirmation;
  }

  void conclude(Report& report) override {
    report.notes.emplace_back("nothing was run, so only a crash or a hang of the compiler would show");
  }

 private:
  [[nodiscard]] Project alone(std::size_t source) const {
    return {.sources = {project_.sources[source]}, .is_compile_only = true};
  }

  std::vector<Profile> profiles_{project_.sources.size()};
  std::optional<VariantGenerator> variants_;
  std::vector<Side> sides_;
  bool has_failed_ = false;
};

}  // namespace

std::unique_ptr<Driver> compile_driver(const Request& request) {
  return std::make_unique<CompileDriver>(request);
}

}  // namespace emifuzz::oracles::c
