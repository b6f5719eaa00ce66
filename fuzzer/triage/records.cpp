#include "fuzzer/triage/records.h"

#include <fmt/format.h>

#include "corpus/campaign_folder.h"
#include "corpus/errors.h"
#include "fuzzer/triage/releases.h"

namespace emifuzz::fuzzer::triage {
namespace {

/// `Evidence` and `Failure` differ only in the type of their kind.
template <typename To, typename From, typename Kind>
To with_kind(const From& from, Kind kind) {
  return {.kind = std::move(kind),
          .relation = from.relation,
          .flags = from.flags,
          .source = from.source,
          .steps = from.steps,
          .repro = from.repro,
          .twin = from.twin,
          .expected = from.expected,
          .actual = from.actual,
          .signature = from.signature};
}

template <typename To, typename From>
To same_clues(const From& from) {
  To to{from.symptom, from.cures, from.stack, from.binary};
  for (const auto& [address, weight] : from.blocks) to.blocks.push_back({address, weight});
  return to;
}

}  // namespace

corpus::Clues stored_clues(const oracles::Clues& clues) { return same_clues<corpus::Clues>(clues); }

oracles::Clues clues_of(const corpus::Finding& finding) { return same_clues<oracles::Clues>(finding.clues); }

corpus::Evidence evidence_of(const oracles::Failure& failure) {
  return with_kind<corpus::Evidence>(failure, std::string(name_of(failure.kind)));
}

oracles::Failure failure_of(const corpus::Finding& finding) {
  const auto kind = oracles::failure_kind_named(finding.evidence.kind);
  if (!kind) throw corpus::BadInput(fmt::format("{}: unknown kind '{}'", finding.id, finding.evidence.kind));
  return with_kind<oracles::Failure>(finding.evidence, *kind);
}

oracles::BugReport bug_report_of(const corpus::Finding& finding) {
  const corpus::Target& target = finding.target;
  const corpus::Evidence& evidence = finding.evidence;
  const std::string title =
      finding.title.empty() ? fmt::format("{} ({})", evidence.kind, evidence.relation) : finding.title;
  oracles::BugReport bug{
      .failure = failure_of(finding),
      .diagnosis = {.blame = finding.blame, .shape = finding.shape, .title = title},
      .target = {target.name, target.version, target.location, target.build, target.options}};
  for (const auto& [topic, text, code] : finding.facts) bug.diagnosis.note(topic, text, code);
  for (const corpus::ReleaseResult& release : versions_of(finding))
    bug.releases.push_back({release.version, release.fails, release.answer});
  return bug;
}

corpus::Target target_of(const oracles::Domain& domain) {
  const oracles::TargetInfo& info = domain.target;
  corpus::Target target{info.name, info.version, info.location, info.build};
  for (const auto& [key, value] : info.recorded) target.options[key] = value;
  return target;
}

oracles::DomainOptions replay_options(const oracles::System& system, const corpus::Target& recorded,
                                      const std::vector<std::string>& flags,
                                      const oracles::DomainOptions& given) {
  oracles::DomainOptions options = given.for_one_case();
  if (options.flag_sets.empty() && !flags.empty()) options.flag_sets = {flags};
  for (const oracles::Option* option : system.options) {
    const auto value = recorded.options.find(std::string(option->stored_as));
    if (value == recorded.options.end() || !options.all(*option).empty()) continue;
    if (option->role == oracles::Option::Role::release) {
      options.release = options.release.value_or(value->second);
    } else {
      options.arguments.push_back({option, value->second});
    }
  }
  return options;
}

Replayable on_target(const oracles::System& system, oracles::DomainOptions target,
                     const std::vector<std::string>& flags, const corpus::Finding& finding) {
  // A finding has its own files and runs.
  target.drop(oracles::Option::Role::input);
  target.flag_sets.clear();
  return {&system,
          replay_options(system, {}, flags, target),
          {"repro" + finding.extension, finding.evidence.repro}};
}

corpus::Finding new_finding(const oracles::Failure& failure, const corpus::Target& target,
                            std::string_view extension) {
  std::string identity = fmt::format("{}\n{}", name_of(failure.kind), failure.repro);
  for (const std::string& flag : failure.flags) identity += '\n' + flag;
  return {.id = corpus::digest(identity).substr(0, 10),
          .extension = std::string(extension),
          .target = target,
          .evidence = evidence_of(failure),
          .first_case = failure.source,
          .found_at = corpus::utc_now(),
          .reduction = {.original_bytes = failure.repro.size()},
          .caught_by = failure.relation,
          .found_by = failure.found_by,
          .case_kind = failure.case_kind,
          .is_own = true};
}

corpus::Tally tally_of(const oracles::Report& report) {
  corpus::Tally tally{.cases = 1,
                      .refused = report.refusal ? 1U : 0U,
                      .target_cpu_seconds = report.target_cpu_seconds,
                      .counters = {report.counters.begin(), report.counters.end()}};
  for (const oracles::Verdict& verdict : report.verdicts) {
    const auto relation = [&]() -> auto& { return tally.relations[std::string(verdict.relation)]; };
    switch (verdict.outcome) {
      case oracles::Outcome::holds: ++relation().held; break;
      case oracles::Outcome::violated: ++relation().violated; break;
      case oracles::Outcome::crashed: ++relation().crashed; break;
      case oracles::Outcome::inconclusive: ++relation().inconclusive[verdict.reason]; break;
      case oracles::Outcome::tool_error: tally.count_tool_error(verdict.reason); break;
    }
  }
  return tally;
}

}  // namespace emifuzz::fuzzer::triage
