// The text of the commands that deal with single cases and findings.

#include "fuzzer/report/text.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "fuzzer/report/words.h"
#include "fuzzer/triage/records.h"

namespace emifuzz::fuzzer::report {
namespace {

constexpr std::size_t kMaxValueBytes = 200;
constexpr std::size_t kMaxFailuresShown = 5;
constexpr std::size_t kMaxUncheckedShown = 10;
/// `check` prints a longer reproducer only with `--json`; it is of little use before it is reduced.
constexpr std::size_t kMaxReproLines = 40;

void add_row(Rows& rows, std::string label, const std::string& value) {
  if (!value.empty()) rows.push_back({std::move(label), brief(value, kMaxValueBytes)});
}

std::string stage_of(const corpus::Finding& finding) {
  const corpus::Reduction& reduction = finding.reduction;
  const std::string& repro = finding.evidence.repro;
  if (finding.stage == corpus::Stage::flaky) return "no: it is flaky";
  if (finding.stage == corpus::Stage::pending && reduction.original_bytes <= repro.size()) return "not yet";
  return fmt::format("{}from {} to {} in {}, with {} of CPU", reduction.complete ? "" : "in part, ",
                     counted(reduction.original_bytes, "byte"), counted(repro.size(), "byte"),
                     counted(lines_of(repro).size(), "line"), duration(reduction.cpu_seconds));
}

Rows facts_of(const corpus::Finding& finding) {
  const corpus::Evidence& evidence = finding.evidence;
  const corpus::Target& target = finding.target;
  Rows rows;
  add_row(rows, "kind", evidence.kind);
  add_row(rows, "target",
          fmt::format("{} {}{}", target.name, target.version,
                      target.location.empty() ? "" : " (" + target.location + ")"));
  add_row(rows, "flags", join(evidence.flags, " "));
  add_row(rows, "relation", evidence.relation);
  add_row(rows, "found by",
          finding.found_by + (finding.case_kind.empty() ? "" : " (kind of case: " + finding.case_kind + ")"));
  add_row(rows, "origin", finding.origins.empty() ? "" : finding.origins.back());
  add_row(rows, "expected", from_difference(evidence.expected, evidence.actual));
  add_row(rows, "actual", from_difference(evidence.actual, evidence.expected));
  for (const corpus::Fact& fact : finding.facts)
    if (fact.topic == oracles::topic::kWrongSide)
      add_row(rows, "wrong side", fmt::format("the {}, which should return {}", fact.text, fact.code));
  add_row(rows, "blame", finding.blame);
  add_row(rows, "cures", join(finding.clues.cures, ", "));
  add_row(rows, "releases", releases_line(finding));
  add_row(rows, "shape", join(finding.shape, ", "));
  for (const corpus::Suspect& suspect : finding.suspects)
    add_row(rows, &suspect == finding.suspects.data() ? "suspects" : "",
            fmt::format("{:.2f} {}", suspect.score, suspect.function));
  if (const auto [reproduced, tries] = finding.confirmation; tries > 0)
    add_row(rows, "confirmed", fmt::format("{} of {} times", reproduced, tries));
  add_row(rows, "reduced", stage_of(finding));
  return rows;
}

std::string heading_of(const corpus::Finding& finding) {
  return fmt::format("{}: {}\n\n", finding.id, finding.title.empty() ? finding.evidence.kind : finding.title);
}

std::string describe(const oracles::Failure& failure) {
  std::string text = fmt::format("  {} ({}){}{}\n", name_of(failure.kind), failure.relation,
                                 failure.flags.empty() ? "" : " with ", join(failure.flags, " "));
  Rows rows;
  add_row(rows, "expected", from_difference(failure.expected, failure.actual));
  add_row(rows, "actual", from_difference(failure.actual, failure.expected));
  return text + indented(table("ll", rows));
}

std::string describe_failures(const triage::CaseResult& result, const std::string& target_options) {
  const std::vector<oracles::Failure>& failures = result.report.failures;
  std::string text;
  for (std::size_t i = 0; i < std::min(failures.size(), kMaxFailuresShown); ++i)
    text += describe(failures[i]);
  if (failures.size() > kMaxFailuresShown)
    text += fmt::format("  and {} more\n", failures.size() - kMaxFailuresShown);
  if (const std::string& repro = failures.front().repro; lines_of(repro).size() <= kMaxReproLines)
    text += fmt::format("\n{}\n", indented(repro));
  return text + fmt::format("  To make a report of it: emifuzz reduce {}{}\n", shell_word(result.name),
                            target_options);
}

std::string describe_unchecked(const oracles::Report& report, bool all) {
  if (report.unchecked.empty()) return "";
  std::string text = fmt::format("  {} of {} went through no relation:\n", number(report.unchecked.size()),
                                 number(report.checked + report.unchecked.size()));
  const std::size_t shown =
      all ? report.unchecked.size() : std::min(report.unchecked.size(), kMaxUncheckedShown);
  for (const auto& [line, name, cause] : std::span(report.unchecked).first(shown))
    text += fmt::format("    {}{}: {}\n", line > 0 ? fmt::format("line {}: ", line) : "", brief(name, 60),
                        brief(cause, kMaxValueBytes));
  if (shown < report.unchecked.size())
    text += fmt::format("    and {} more; --all lists them\n", number(report.unchecked.size() - shown));
  return text;
}

std::string status_text(const triage::CaseResult& result) {
  std::string status(name_of(result.status));
  std::replace(status.begin(), status.end(), '-', ' ');
  return status;
}

}  // namespace

std::string to_text(const Explanation& explanation) {
  const auto& [stored, group, sides, replay_options, untrusted] = explanation;
  corpus::Finding finding = stored.finding;
  // The place where it was found need not be what a replay opens.
  finding.target.location.clear();
  Rows rows = facts_of(finding);
  rows.push_back({"replay uses", replay_options.empty() ? "this machine's own " + finding.target.name
                                                        : targets::process::shell_line(replay_options)});
  if (group) {
    std::vector<std::string> kept;
    for (const corpus::StoredFinding& member : group->members) kept.push_back(member.finding.id);
    rows.push_back(
        {"group", fmt::format("{}: {} reduced into it, {} more alike; kept: {}", group->id,
                              number(group->record.reduced), number(group->record.alike), join(kept, ", "))});
    const std::set<std::string> former = group->former_ids();
    add_row(rows, "former ids", join({former.begin(), former.end()}, ", "));
    add_row(rows, "first seen", label_of(group->record.first_seen));
    add_row(rows, "last seen", label_of(group->record.last_seen));
    add_row(rows, "its hits", hits_of(group->record));
  }
  const corpus::Mark mark = group ? group->mark : finding.mark.value_or(corpus::Mark());
  add_row(rows, "state",
          fmt::format("{}{}{}", name_of(mark.state), mark.note.empty() ? "" : ": ", mark.note));
  std::string text = heading_of(finding) + table("ll", rows);
  text += fmt::format("\n{}:\n\n{}", stored.repro_path().string(), indented(finding.evidence.repro));
  if (sides.source != sides.follow_up && !sides.source.empty() && !sides.follow_up.empty())
    text += fmt::format("\nFrom the source (-) to the follow-up (+):\n\n{}",
                        indented(diff(sides.source, sides.follow_up), "  "));
  if (!untrusted.empty())
    text += fmt::format("\nIt is not known to be yours. With --trust, a replay would\n  {}\n",
                        join(untrusted, "\n  "));
  return text + fmt::format("\nTo replay it: {}\n", replay_command(stored.folder));
}

std::string to_text(const Checks& checks) {
  std::string text;
  for (const triage::CaseResult& result : checks.results) {
    if (!result.reason.empty() && result.report.unchecked.empty()) continue;
    const corpus::Tally tally = triage::tally_of(result.report);
    const corpus::RelationTally total = tally.total();
    std::vector<std::string> parts = {counted(total.held, "check") + " held"};
    if (total.violated > 0) parts.push_back(number(total.violated) + " violated");
    if (total.crashed > 0) parts.push_back(number(total.crashed) + " crashed");
    for (const auto& [reason, count] : total.inconclusive)
      parts.push_back(fmt::format("{} inconclusive ({})", number(count), reason));
    for (const auto& [reason, count] : tally.tool_errors)
      parts.push_back(fmt::format("{} ({})", counted(count, "tool error"), brief(reason, kMaxValueBytes)));
    text += fmt::format("{}: {} on {} {}: {}\n", result.name, status_text(result), result.target.name,
                        result.target.version, join(parts, ", "));
    text += indented(result.report.summary, "  ");
    for (const std::string& note : result.report.notes) text += fmt::format("  {}\n", note);
    text += describe_unchecked(result.report, checks.all);
    if (result.status == triage::CaseStatus::fails) text += describe_failures(result, checks.target_options);
  }
  return text;
}

std::string to_text(const Replays& replays) {
  if (replays.results.empty()) return "";
  Rows rows = {{"FINDING", "TARGET", "RESULT", "TITLE"}};
  corpus::Counts answers;
  for (const triage::CaseResult& result : replays.results) {
    rows.push_back({result.name, result.target.name + ' ' + result.target.version, status_text(result),
                    brief(result.title, 100)});
    ++answers[status_text(result)];
  }
  std::string text = table("llll", rows);
  if (replays.results.size() == 1) {
    for (const oracles::Failure& failure : replays.results.front().report.failures)
      text += '\n' + describe(failure);
    return text;
  }
  std::vector<std::string> parts;
  for (const auto& [status, count] : answers) parts.push_back(fmt::format("{}: {}", status, count));
  return fmt::format("{}\n{}\n", text, join(parts, ", "));
}

std::string to_text(const triage::History& history) {
  Rows rows = {{"VERSION", "RESULT", "LOCATION"}};
  for (const triage::CaseResult& result : history.results)
    rows.push_back({result.target.version, status_text(result), result.target.location});
  const auto name = [&](std::optional<std::size_t> index) {
    return index ? fmt::format("{} ({})", history.results[*index].target.version,
                               history.results[*index].target.location)
                 : "none of these";
  };
  const auto first_good =
      std::ranges::find(history.results, triage::CaseStatus::passes, &triage::CaseResult::status);
  const bool may_be_older =
      history.first_bad &&
      first_good >= history.results.begin() + static_cast<std::ptrdiff_t>(*history.first_bad);
  return fmt::format("{}\nfirst bad:   {}{}\nfirst fixed: {}\n", table("lll", rows), name(history.first_bad),
                     may_be_older ? ", or an older one" : "", name(history.first_fixed));
}

std::string to_text(const Reductions& reductions) {
  if (reductions.entries.size() == 1) {
    const auto& [finding, folder] = reductions.entries.front();
    return fmt::format(
        "{}{}\n{}\n{}\n", heading_of(finding), table("ll", facts_of(finding)),
        indented(finding.evidence.repro),
        folder ? "Saved in " + folder->string() : "Not kept: there are enough like it already.");
  }
  Rows rows = {{"FINDING", "GROUP", "BYTES", "CPU", "KEPT IN"}};
  for (const auto& [finding, folder] : reductions.entries) {
    rows.push_back({finding.id, finding.group.empty() ? std::string(name_of(finding.stage)) : finding.group,
                    number(finding.evidence.repro.size()), duration(finding.reduction.cpu_seconds),
                    folder ? folder->string() : "(only counted)"});
  }
  return reductions.entries.empty() ? "Nothing waits to be reduced.\n" : table("llrrl", rows);
}

std::string to_text(const Marking& marking) {
  std::string text = marking.has_joined ? fmt::format("The group {} now holds:\n", marking.group) : "";
  for (const corpus::Path& folder : marking.folders)
    text += fmt::format("{}: {}\n", folder.string(), name_of(marking.mark.state));
  return text;
}

std::string to_text(const Files& files) {
  std::string text;
  for (const auto& [label, content, path] : files.entries) {
    if (path) {
      text += fmt::format("{}  {}\n", printable(path->string()), printable(label));
    } else if (files.entries.size() == 1) {
      text += content;
    } else {
      text += fmt::format("{}==> {} <==\n{}{}", text.empty() ? "" : "\n", printable(label), content,
                          content.ends_with('\n') ? "" : "\n");
    }
  }
  return text;
}

std::string to_text(const Relations& relations) {
  std::string text;
  for (const oracles::System& system : relations.systems) {
    text += fmt::format("{}{}\n", text.empty() ? "" : "\n", system.name);
    for (const oracles::RelationInfo& relation : system.relations) {
      text += fmt::format("  {} ({}){}\n      rule: {}\n      when: {}\n", relation.name, relation.category,
                          relation.is_opt_in ? ", opt-in" : "", relation.rule,
                          relation.precondition.empty() ? "always" : relation.precondition);
    }
  }
  return text;
}

std::string to_text(const Arrangement& arrangement) {
  const oracles::Configurations& configurations = arrangement.configurations;
  Rows rows = {{"ROW", "SOURCE", "SETTINGS"}};
  for (const auto& [row, follow_up] : configurations.stops()) {
    rows.push_back({std::to_string(row + 1), "", join(configurations.values_of(row), "  ")});
    if (follow_up)
      rows.push_back({std::to_string(*follow_up + 1), std::to_string(row + 1),
                      join(configurations.values_of(*follow_up), "  ")});
  }
  const auto& array = configurations.array();
  const auto plain = configurations.without_pairing();
  std::string text = fmt::format(
      "{}\n{} at strength {}: {} in {}, {} of them paired\nwithout pairing: {}, {} of them paired\n",
      table("rrl", rows), configurations.name(), configurations.strength(), counted(array.tuples, "tuple"),
      counted(array.rows.size(), "row"), array.paired_rows(), counted(plain.rows.size(), "row"),
      plain.paired_rows());
  for (const std::string& value : configurations.left_out())
    text += fmt::format("left out, as the target cannot take it: {}\n", value);
  return text;
}

std::string to_text(const Coverage& coverage) {
  constexpr std::size_t kUsualRows = 30;
  Rows rows = {{"NOT REACHED", "BLOCKS", "FUNCTION"}};
  oracles::FunctionCoverage total;
  std::size_t untouched = 0;
  for (const auto& [function, blocks, reached] : coverage.functions) {
    total.blocks += blocks;
    total.reached += reached;
    untouched += reached == 0 ? 1 : 0;
    if (reached < blocks && (coverage.all || rows.size() <= kUsualRows))
      rows.push_back({reached == 0 ? "all" : number(blocks - reached), number(blocks), function});
  }
  return fmt::format("{} of {} reached, in {}; {} never ran\n\n{}",
                     percent(static_cast<double>(total.reached), static_cast<double>(total.blocks)),
                     counted(total.blocks, "block"), counted(coverage.functions.size(), "function"),
                     number(untouched), table("rrl", rows));
}

std::string to_text(const Health& health) {
  std::string text;
  for (const auto& [name, checks] : health.sections) {
    Rows rows;
    for (const oracles::HealthCheck& check : checks)
      rows.push_back({check.ok ? "ok" : "FAILED", check.subject, check.detail});
    text += fmt::format("{}\n{}", name, indented(table("lll", rows), "  "));
  }
  return text;
}

}  // namespace emifuzz::fuzzer::report
