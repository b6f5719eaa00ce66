#include "fuzzer/triage/replay.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "targets/unavailable.h"

namespace emifuzz::fuzzer::triage {

std::string_view name_of(Answer answer) {
  constexpr std::array<std::string_view, 4> kNames = {"fails", "passes", "cannot-tell", "tool-error"};
  return kNames.at(static_cast<std::size_t>(answer));
}

const oracles::Verdict* first_verdict(const oracles::Report& report, oracles::Outcome outcome) {
  const auto found =
      std::find_if(report.verdicts.begin(), report.verdicts.end(),
                   [&](const oracles::Verdict& verdict) { return verdict.outcome == outcome; });
  return found == report.verdicts.end() ? nullptr : &*found;
}

Trial try_case(const oracles::Domain& domain, const oracles::Case& subject,
               const oracles::CheckOptions& options) {
  Trial trial{.name = subject.name, .target = domain.target};
  std::optional<oracles::Case> loaded;
  try {
    loaded = domain.checker->load(subject);
  } catch (const targets::Unavailable& error) {
    trial.report.refusal = error.what();
  }
  if (loaded) trial.report = domain.checker->check(*loaded, options);
  const oracles::Report& report = trial.report;
  if (!report.failures.empty()) {
    trial.answer = Answer::fails;
  } else if (report.refusal) {
    trial.reason = *report.refusal;
  } else if (const auto* error = first_verdict(report, oracles::Outcome::tool_error)) {
    trial.answer = Answer::tool_error;
    trial.reason = subject.name + ": " + error->reason;
  } else if (first_verdict(report, oracles::Outcome::holds) != nullptr) {
    trial.answer = Answer::passes;
  } else if (const auto* undecided = first_verdict(report, oracles::Outcome::inconclusive)) {
    trial.reason = subject.name + ": no check could be decided: " + undecided->reason;
  } else {
    trial.reason = subject.name + ": no relation applies";
  }
  return trial;
}

Trial Replayer::replay(const Replayable& replayable) {
  const oracles::DomainOptions& options = replayable.options;
  Trial trial{.target = {.name = std::string(replayable.system->name),
                         .version = "(not opened)",
                         .location = options.release.value_or("")}};
  try {
    if (!domain_ || system_ != replayable.system || options_.release != options.release ||
        options_.arguments != options.arguments || options_.flag_sets != options.flag_sets) {
      domain_.reset();
      domain_ = replayable.system->open(options);
      system_ = replayable.system;
      options_ = options;
    }
    trial = try_case(*domain_, replayable.subject, {.effort = oracles::Effort::as_written});
  } catch (const targets::Unavailable& error) {
    trial.reason = error.what();
    missed_a_target_ = true;
  }
  trial.name = replayable.name;
  trial.title = replayable.title;
  return trial;
}

History trace_history(std::vector<Trial> trials) {
  History history;
  for (Trial& trial : trials) {
    const auto newer = std::find_if(history.trials.begin(), history.trials.end(), [&](const Trial& other) {
      return strverscmp(other.target.version.c_str(), trial.target.version.c_str()) > 0;
    });
    history.trials.insert(newer, std::move(trial));
  }
  for (std::size_t i = 0; i < history.trials.size(); ++i) {
    if (history.trials[i].answer == Answer::fails) {
      history.first_bad = history.first_bad.value_or(i);
      history.first_fixed.reset();
    } else if (history.trials[i].answer == Answer::passes && history.first_bad) {
      history.first_fixed = history.first_fixed.value_or(i);
    }
  }
  return history;
}

}  // namespace emifuzz::fuzzer::triage
