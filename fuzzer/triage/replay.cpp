#include "fuzzer/triage/replay.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>

#include "targets/unavailable.h"

namespace emifuzz::fuzzer::triage {

std::string_view name_of(CaseStatus status) {
  constexpr std::array<std::string_view, 4> kNames = {"fails", "passes", "cannot-tell", "tool-error"};
  return kNames.at(static_cast<std::size_t>(status));
}

const oracles::Verdict* first_verdict(const oracles::Report& report, oracles::Outcome outcome) {
  const auto found = std::ranges::find(report.verdicts, outcome, &oracles::Verdict::outcome);
  return found == report.verdicts.end() ? nullptr : &*found;
}

CaseResult check_case(const oracles::Domain& domain, const oracles::Case& subject,
                      const oracles::CheckOptions& options) {
  CaseResult result{.name = subject.name, .target = domain.target};
  std::optional<oracles::Case> loaded;
  try {
    loaded = domain.checker->load(subject);
    result.report = domain.checker->check(*loaded, options);
  } catch (const targets::Unavailable& error) {
    // Once the case is loaded, it is the target that cannot be used.
    if (loaded) throw;
    result.report.refusal = error.what();
  } catch (const std::runtime_error& error) {
    result.report.verdicts.push_back({oracles::Outcome::tool_error, "", error.what()});
  }
  const oracles::Report& report = result.report;
  if (!report.failures.empty()) {
    result.status = CaseStatus::fails;
  } else if (const auto* error = first_verdict(report, oracles::Outcome::tool_error)) {
    result.status = CaseStatus::tool_error;
    result.reason = subject.name + ": " + error->reason;
  } else if (report.refusal) {
    result.reason = *report.refusal;
  } else if (first_verdict(report, oracles::Outcome::holds) != nullptr) {
    result.status = CaseStatus::passes;
  } else if (const auto* undecided = first_verdict(report, oracles::Outcome::inconclusive)) {
    result.reason = subject.name + ": no check could be decided: " + undecided->reason;
  } else {
    result.reason = subject.name + ": no relation applies";
  }
  return result;
}

CaseResult Replayer::replay(const Replayable& replayable) {
  const oracles::DomainOptions& options = replayable.options;
  CaseResult result{.target = {.name = std::string(replayable.system->name),
                               .version = "(not opened)",
                               .location = options.release.value_or("")}};
  try {
    if (!replayable.refusal.empty()) throw targets::Unavailable(replayable.refusal);
    if (!domain_ || system_ != replayable.system || !options_.names_same_target(options)) {
      domain_.reset();
      domain_ = replayable.system->open(options);
      system_ = replayable.system;
      options_ = options;
    }
    result = check_case(*domain_, replayable.subject, {.effort = oracles::Effort::as_written});
  } catch (const targets::Unavailable& error) {
    result.reason = error.what();
    missed_a_target_ = true;
  } catch (const std::runtime_error& error) {
    result.status = CaseStatus::tool_error;
    result.reason = error.what();
  }
  result.name = replayable.name;
  result.title = replayable.title;
  return result;
}

History trace_history(std::vector<CaseResult> results) {
  History history;
  for (CaseResult& result : results) {
    const auto newer =
        std::find_if(history.results.begin(), history.results.end(), [&](const CaseResult& other) {
          return strverscmp(other.target.version.c_str(), result.target.version.c_str()) > 0;
        });
    history.results.insert(newer, std::move(result));
  }
  for (std::size_t i = 0; i < history.results.size(); ++i) {
    if (history.results[i].status == CaseStatus::fails) {
      history.first_bad = history.first_bad.value_or(i);
      history.first_fixed.reset();
    } else if (history.results[i].status == CaseStatus::passes && history.first_bad) {
      history.first_fixed = history.first_fixed.value_or(i);
    }
  }
  return history;
}

}  // namespace emifuzz::fuzzer::triage
