#include <algorithm>

#include <fmt/format.h>

#include "oracles/c/check/driver.h"
#include "oracles/c/check/kind_meter.h"

namespace emifuzz::oracles::c {
namespace {

/// This limits each round, so that a compiler that gets everything wrong cannot make a check take hours.
constexpr std::size_t kMostConfirmations = 6;

bool is_of_variant(const ScreenResult& result) {
  return result.relation != kReferenceRelation && result.relation != kProfileRelation;
}

class Pipeline {
 public:
  Pipeline(const Executor& executor, const Request& request, Driver& driver)
      : executor_(executor), executors_(executor, request.options.jobs), request_(request), driver_(driver) {}

  Report run() {
    if (const std::optional<Refusal> refusal = driver_.validate(executor_, report_))
      return {.refusal = refusal->to_line(request_.name)};
    std::size_t left = wanted_variants();
    for (bool is_first = true; is_first || !request_.should_stop(); is_first = false) {
      const Round round = driver_.derive(executor_, left);
      if (round.batches.empty()) break;
      left -= std::min(left, round.variants);
      run_round(round);
      if (is_first && compared_.empty() && rejection_)
        return {.refusal =
                    message_at(request_.name, {rejection_->place.file, rejection_->place.line},
                               executor_.setup.compiler.version() + " rejects it: " + rejection_->message)};
    }
    driver_.conclude(report_);
    note_variants();
    if (is_sample_) report_.kinds = meter_.figures();
    return std::move(report_);
  }

 private:
  [[nodiscard]] std::size_t wanted_variants() const {
    const CheckOptions& options = request_.options;
    if (options.effort == Effort::as_written) return 0;
    return options.variants.value_or(options.should_stop ? SIZE_MAX : driver_.usual_variants());
  }

  void note_variants() {
    if (request_.options.effort == Effort::as_written) return;
    const std::uint64_t duplicates = report_.counters["builds.duplicate"];
    report_.notes.push_back(fmt::format(
        "variants: {}{}", report_.counters["variants"],
        duplicates == 0
            ? ""
            : fmt::format("; builds that were skipped, as their object code was not new: {}", duplicates)));
  }

  void run_round(const Round& round) {
    std::vector<Screening> screenings(round.batches.size());
    executors_.for_each(screenings.size(), [&](const Executor& executor, std::size_t index) {
      screenings[index] = driver_.screen(executor, round.batches[index]);
    });
    compared_.clear();
    std::set<std::size_t> variants;
    std::set<std::size_t> rejected_variants;
    std::vector<Mismatch> mismatches;
    for (std::size_t index = 0; index < screenings.size(); ++index) {
      const Batch& batch = round.batches[index];
      Screening& screening = screenings[index];
      std::ranges::copy(screening.features, std::back_inserter(report_.features));
      if (!screening.rejection.ok()) rejection_ = screening.rejection;
      meter_.add_batch(screening, [&](const ScreenResult& result) {
        return CaseKind{driver_.provenance_of(result.side), is_of_variant(result)};
      });
      for (ScreenResult& result : screening.results) {
        const bool is_variant = is_of_variant(result);
        if (is_variant) variants.insert(result.side);
        if (is_variant && result.state == State::rejected) rejected_variants.insert(result.side);
        take(std::move(result), batch, mismatches);
      }
    }
    report_.counters["functions-compared"] += compared_.size();
    report_.counters["variants"] += variants.size();
    report_.counters["variants.failed"] += rejected_variants.size();
    confirm(mismatches);
    meter_.end_round();
  }

  void take(ScreenResult result, const Batch& batch, std::vector<Mismatch>& mismatches) {
    if (result.state == State::agrees || result.state == State::differs) compared_.insert(result.side);
    ++report_.counters["builds"];
    switch (result.state) {
      case State::agrees: return record({Outcome::holds, result.relation});
      case State::duplicate: ++report_.counters["builds.duplicate"]; return;
      case State::rejected: return record({Outcome::inconclusive, result.relation, std::string(kRejected)});
      case State::undecided:
        return record({Outcome::inconclusive, result.relation, std::move(result.reason)});
      case State::differs: break;
    }
    const auto same = std::ranges::find_if(mismatches, [&](const Mismatch& mismatch) {
      return mismatch.screened.side == result.side && mismatch.screened.relation == result.relation &&
             mismatch.screened.actual == result.actual;
    });
    (same != mismatches.end() ? *same : mismatches.emplace_back(Mismatch{std::move(result)}))
        .batches.push_back(&batch);
  }

  [[nodiscard]] bool is_judged(std::string_view relation) const {
    return relation != kReferenceRelation || executor_.setup.judges_source ||
           request_.options.effort == Effort::as_written;
  }

  void record(Verdict verdict, std::size_t times = 1) {
    if (is_judged(verdict.relation)) report_.verdicts.insert(report_.verdicts.end(), times, verdict);
  }

  void confirm(std::vector<Mismatch>& mismatches) {
    // A source comes before its variants.
    std::ranges::sort(mismatches, {}, [](const Mismatch& mismatch) {
      return std::pair(mismatch.screened.side, mismatch.batches.front());
    });
    std::size_t confirmations = 0;
    for (const Mismatch& mismatch : mismatches) {
      const ScreenResult& screened = mismatch.screened;
      // Where one side goes wrong, the others of its origin would mostly show the same bug again.
      const auto wrong = wrong_sides_.find(driver_.origin_of(screened.side));
      if (wrong != wrong_sides_.end() && wrong->second != screened.side) continue;
      if (++confirmations > kMostConfirmations) {
        record({Outcome::inconclusive, screened.relation, "too many failures in one case to confirm"},
               mismatch.batches.size());
        continue;
      }
      Confirmation confirmation = driver_.confirm(executor_, mismatch);
      record(confirmation.verdict, mismatch.batches.size());
      if (!confirmation.failure || !is_judged(screened.relation)) continue;
      wrong_sides_.emplace(driver_.origin_of(screened.side), screened.side);
      if (std::ranges::count(report_.failures, confirmation.failure->signature, &Failure::signature) == 0)
        add_failure(std::move(*confirmation.failure), screened.side);
    }
  }

  /// A source that was right among other functions, or under fewer flags, may be wrong as the variant was
  /// built. So it is judged in the same way before the variant gets the credit.
  void add_failure(Failure failure, std::size_t side) {
    const bool is_by_variant =
        !failure.twin.empty() && !judge(executor_, Project::from_text(failure.twin), failure.flags).failure;
    failure.found_by = is_by_variant ? "variant" : "source";
    if (is_sample_) failure.case_kind = CaseKind{driver_.provenance_of(side), is_by_variant}.name();
    report_.failures.push_back(std::move(failure));
  }

  const Executor& executor_;
  ExecutorPool executors_;
  const Request& request_;
  Driver& driver_;
  const bool is_sample_ = request_.options.effort == Effort::sample;
  KindMeter meter_{executor_.setup.steering};
  std::set<std::size_t> compared_;
  /// This maps an origin to its side that went wrong.
  std::map<std::size_t, std::size_t> wrong_sides_;
  std::optional<cc::Build> rejection_;
  Report report_;
};

}  // namespace

State state_of_failed(const cc::Build& build, Screening& screening) {
  if (build.status != cc::BuildStatus::rejected)
    return build.status == cc::BuildStatus::out_of_resources ? State::undecided : State::differs;
  screening.rejection = build;
  return State::rejected;
}

Report run_pipeline(const Executor& executor, const Request& request, Driver& driver) {
  return Pipeline(executor, request, driver).run();
}

}  // namespace emifuzz::oracles::c
