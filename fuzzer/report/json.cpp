#include "fuzzer/report/json.h"

#include <nlohmann/json.hpp>

#include "fuzzer/report/words.h"
#include "fuzzer/triage/records.h"

namespace emifuzz::fuzzer::report {
namespace {

using Json = nlohmann::json;

constexpr int kOutputFormat = 1;

/// All but ASCII is escaped, so nothing in it commands a terminal. Bytes that are not UTF-8 become U+FFFD.
/// The files of a finding have them as they were.
std::string print(Json json) {
  json["format"] = kOutputFormat;
  return json.dump(2, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + '\n';
}

template <typename Range, typename Describe>
Json list(const Range& range, Describe describe) {
  Json array = Json::array();
  for (const auto& element : range) array.push_back(describe(element));
  return array;
}

Json path_or_null(const std::optional<corpus::Path>& path) { return path ? Json(path->string()) : Json(); }

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

template <typename Target>
Json target_json(const Target& target) {
  return {{"name", target.name},
          {"version", target.version},
          {"location", target.location},
          {"build", target.build}};
}

Json sighting_json(const corpus::Sighting& sighting) {
  return sighting.at.empty()
             ? Json()
             : Json{{"version", sighting.version}, {"build", sighting.build}, {"at", sighting.at}};
}

Json evidence_json(const corpus::Evidence& evidence, bool with_texts) {
  Json json = {{"kind", evidence.kind},
               {"relation", evidence.relation},
               {"flags", evidence.flags},
               {"signature", evidence.signature},
               {"bytes", evidence.repro.size()}};
  if (with_texts) {
    json.update({{"repro", evidence.repro},
                 {"twin", evidence.twin},
                 {"steps", evidence.steps},
                 {"expected", evidence.expected},
                 {"actual", evidence.actual}});
  }
  return json;
}

Json finding_json(const corpus::Finding& finding, const std::optional<corpus::Path>& folder,
                  bool with_texts) {
  const corpus::Reduction& reduction = finding.reduction;
  Json json = evidence_json(finding.evidence, with_texts);
  json.update({{"id", finding.id},
               {"path", path_or_null(folder)},
               {"stage", name_of(finding.stage)},
               {"group", text_or_null(finding.group)},
               {"bucket", text_or_null(finding.own_bucket())},
               {"cures", finding.clues.cures},
               {"releases", list(finding.releases,
                                 [](const corpus::ReleaseResult& release) {
                                   return Json{{"version", release.version},
                                               {"build", release.build},
                                               {"fails", release.fails}};
                                 })},
               {"found_by", text_or_null(finding.found_by)},
               {"case_kind", text_or_null(finding.case_kind)},
               {"title", finding.title},
               {"blame", finding.blame},
               {"shape", finding.shape},
               {"suspects", list(finding.suspects,
                                 [](const corpus::Suspect& suspect) {
                                   return Json{{"function", suspect.function}, {"score", suspect.score}};
                                 })},
               {"state", name_of(finding.mark.value_or(corpus::Mark()).state)},
               {"target", target_json(finding.target)},
               {"cpu_seconds", finding.cpu_seconds},
               {"confirmation",
                {{"reproduced", finding.confirmation.reproduced}, {"tries", finding.confirmation.tries}}},
               {"reduction",
                {{"cpu_seconds", reduction.cpu_seconds},
                 {"original_bytes", reduction.original_bytes},
                 {"complete", reduction.complete}}}});
  return json;
}

Json stored_json(const corpus::StoredFinding& stored) {
  return finding_json(stored.finding, stored.folder, /*with_texts=*/false);
}

Json group_json(const triage::Group& group) {
  const corpus::Finding& smallest = group.smallest().finding;
  return {{"id", group.id},
          {"kind", smallest.evidence.kind},
          {"title", smallest.title},
          {"blame", smallest.blame},
          {"shape", smallest.shape},
          {"state", name_of(group.mark.state)},
          {"note", group.mark.note},
          {"former_ids", group.former_ids()},
          {"first_seen", sighting_json(group.record.first_seen)},
          {"last_seen", sighting_json(group.record.last_seen)},
          {"reduced", group.record.reduced},
          {"alike", group.record.alike},
          {"relations", group.record.relations},
          {"found_by", group.record.found_by},
          {"case_kinds", group.record.case_kinds},
          {"cpu_seconds", group.record.first_cpu_seconds},
          {"replay", replay_command(group.smallest().folder)},
          {"findings", list(group.members, stored_json)}};
}

Json gate_json(const triage::GateResult& result) {
  Json json = stored_json(result.stored);
  json.update({{"standing", name_of(result.status)}, {"reason", result.reason}});
  return json;
}

Json relation_json(const corpus::RelationTally& tally) {
  return {{"checks", tally.checks()},
          {"held", tally.held},
          {"violated", tally.violated},
          {"crashed", tally.crashed},
          {"inconclusive", corpus::sum(tally.inconclusive)},
          {"inconclusive_reasons", tally.inconclusive}};
}

Json tally_json(const corpus::Tally& tally) {
  Json json = relation_json(tally.total());
  json["relations"] = Json::object();
  for (const auto& [name, relation] : tally.relations) json["relations"][name] = relation_json(relation);
  json.update({{"tool_errors", corpus::sum(tally.tool_errors)},
               {"tool_error_messages", tally.tool_errors},
               {"counters", tally.counters},
               {"target_cpu_seconds", tally.target_cpu_seconds}});
  return json;
}

Json status_json(const Status& status) {
  const auto& [state, overview, running] = status;
  corpus::Tally tally = state.tally;
  for (const std::string& name : state.relations) tally.relations.try_emplace(name);
  Json json = tally_json(tally);
  corpus::Counts groups = groups_by_relation(overview);
  corpus::Counts sole_groups = sole_groups_by_relation(overview);
  const mutators::Emphasis emphasis = emphasis_of(status);
  for (const auto& [name, relation] : tally.relations)
    json["relations"][name].update({{"groups", groups[name]},
                                    {"sole_groups", sole_groups[name]},
                                    {"effort_percent", emphasis.of(name)},
                                    {"never_ran", relation == corpus::RelationTally()}});
  json["case_kinds"] = Json::object();
  for (const KindYield& kind : yield_by_kind(status))
    json["case_kinds"][kind.name] = {
        {"cpu_seconds", kind.tally.cpu_seconds},   {"compared", kind.tally.compared},
        {"new_features", kind.tally.new_features}, {"groups", kind.groups},
        {"sole_groups", kind.sole_groups},         {"effort_percent", kind.effort_percent}};
  json["seeds"] = list(state.seeds, [](const auto& entry) {
    const corpus::SeedFigures& figures = entry.second;
    return Json{{"name", entry.first},
                {"cases", figures.cases},
                {"checks", figures.checks},
                {"failures", figures.failures},
                {"cpu_seconds", figures.cpu_seconds},
                {"refusal", figures.refusal},
                {"notes", figures.notes}};
  });
  const corpus::Walk& walk = state.walk;
  json["configurations"] = walk.strength == 0 ? Json()
                                              : Json{{"model", walk.model},
                                                     {"strength", walk.strength},
                                                     {"rows", walk.rows},
                                                     {"rows_run", walk.rows_run.size()},
                                                     {"paired_rows", walk.paired_rows},
                                                     {"tuples", walk.tuples},
                                                     {"tuples_covered", walk.tuples_covered}};
  json.update({{"folder", overview.root.string()},
               {"target", target_json(state.target)},
               {"running", running},
               {"seed", state.seed},
               {"jobs", state.jobs},
               {"started_at", state.started_at},
               {"updated_at", state.updated_at},
               {"wall_seconds", state.wall_seconds},
               {"cpu_seconds", state.cpu_seconds},
               {"triage_cpu_seconds", state.triage_cpu_seconds},
               {"cases", tally.cases},
               {"refused", tally.refused},
               {"refusal_reasons", tally.refusals},
               {"corpus", state.corpus_cases},
               {"features", state.features},
               {"coverage", state.coverage},
               {"search", state.search},
               {"restarts", state.restarts},
               {"peak_worker_bytes", state.peak_worker_bytes},
               {"failures", state.failures},
               {"findings", overview.findings()},
               {"groups", overview.groups.size()},
               {"variant_only_groups", groups_by_variants_alone(overview)},
               {"known_groups", overview.known_groups.size()},
               {"known_group_list", list(overview.known_groups,
                                         [](const auto& entry) {
                                           return Json{{"id", entry.first},
                                                       {"title", entry.second.title},
                                                       {"reduced", entry.second.reduced},
                                                       {"alike", entry.second.alike}};
                                         })},
               {"builds", list(overview.builds, sighting_json)},
               {"pending", overview.pending.size()},
               {"flaky", overview.flaky.size()},
               {"errors", overview.errors}});
  return json;
}

Json result_json(const triage::CaseResult& result) {
  Json json = tally_json(triage::tally_of(result.report));
  json.update({{"name", result.name},
               {"target", target_json(result.target)},
               {"result", name_of(result.status)},
               {"reason", result.reason},
               {"notes", result.report.notes},
               {"checked", result.report.checked},
               {"unchecked", list(result.report.unchecked,
                                  [](const oracles::Unchecked& part) {
                                    return Json{
                                        {"line", part.line}, {"name", part.name}, {"cause", part.cause}};
                                  })},
               {"failures", list(result.report.failures, [](const oracles::Failure& failure) {
                  Json described = evidence_json(triage::evidence_of(failure), /*with_texts=*/true);
                  described["found_by"] = text_or_null(failure.found_by);
                  return described;
                })}});
  return json;
}

}  // namespace

std::string to_json(const Status& status) { return print(status_json(status)); }

std::string to_json(const Summary& summary) {
  Json json = status_json(summary.status);
  json["group_list"] = list(summary.status.overview.groups, group_json);
  if (summary.baseline)
    json.update({{"baseline", target_json(*summary.baseline)}, {"found", list(summary.found, gate_json)}});
  return print(json);
}

std::string to_json(const Smoke& smoke) {
  Json json = status_json(smoke.status);
  json.update({{"new", smoke.count(triage::GateStatus::fresh)},
               {"problem", text_or_null(smoke.problem)},
               {"baseline", smoke.baseline ? target_json(*smoke.baseline) : Json()},
               {"regressions", list(smoke.regressions, gate_json)},
               {"found", list(smoke.found, gate_json)}});
  return print(json);
}

std::string to_json(const Listing& listing) {
  const triage::Overview& overview = listing.overview;
  return print({{"groups", list(overview.groups, group_json)},
                {"pending", list(overview.pending, stored_json)},
                {"flaky", list(overview.flaky, stored_json)},
                {"errors", overview.errors}});
}

std::string to_json(const Explanation& explanation) {
  const auto& [stored, group, sides, replay_options, untrusted] = explanation;
  return print({{"finding", finding_json(stored.finding, stored.folder, /*with_texts=*/true)},
                {"group", group ? group_json(*group) : Json()},
                {"source", sides.source},
                {"follow_up", sides.follow_up},
                {"diff", diff(sides.source, sides.follow_up)},
                {"replay_options", replay_options},
                {"untrusted", untrusted},
                {"replay", replay_command(stored.folder)}});
}

std::string to_json(const Checks& checks) { return print({{"results", list(checks.results, result_json)}}); }

std::string to_json(const Replays& replays) {
  return print({{"results", list(replays.results, result_json)}});
}

std::string to_json(const triage::History& history) {
  const auto target_at = [&](std::optional<std::size_t> index) {
    return index ? target_json(history.results[*index].target) : Json();
  };
  return print({{"results", list(history.results, result_json)},
                {"first_bad", target_at(history.first_bad)},
                {"first_fixed", target_at(history.first_fixed)}});
}

std::string to_json(const Reductions& reductions) {
  return print({{"findings", list(reductions.entries, [](const Reductions::Entry& entry) {
                   return finding_json(entry.finding, entry.folder, /*with_texts=*/true);
                 })}});
}

std::string to_json(const Marking& marking) {
  return print({{"state", name_of(marking.mark.state)},
                {"note", marking.mark.note},
                {"group", text_or_null(marking.group)},
                {"findings", list(marking.folders, [](const corpus::Path& path) { return path.string(); })}});
}

std::string to_json(const Files& files) {
  return print({{"files", list(files.entries, [](const Files::Entry& entry) {
                   return Json{
                       {"label", entry.label}, {"text", entry.text}, {"path", path_or_null(entry.path)}};
                 })}});
}

std::string to_json(const Relations& relations) {
  Json array = Json::array();
  for (const oracles::System& system : relations.systems) {
    for (const oracles::RelationInfo& relation : system.relations) {
      array.push_back({{"target", system.name},
                       {"name", relation.name},
                       {"class", relation.category},
                       {"rule", relation.rule},
                       {"precondition", relation.precondition},
                       {"opt_in", relation.is_opt_in}});
    }
  }
  return print({{"relations", array}});
}

std::string to_json(const Arrangement& arrangement) {
  const oracles::Configurations& configurations = arrangement.configurations;
  const auto& array = configurations.array();
  const auto plain = configurations.without_pairing();
  Json rows = Json::array();
  for (std::size_t row = 0; row < array.rows.size(); ++row) rows.push_back(configurations.values_of(row));
  return print({{"model", configurations.name()},
                {"strength", configurations.strength()},
                {"tuples", array.tuples},
                {"rows", rows},
                {"pairs", list(array.pairs,
                               [](const auto& pair) { return Json::array({pair.source, pair.follow_up}); })},
                {"paired_rows", array.paired_rows()},
                {"left_out", configurations.left_out()},
                {"without_pairing", {{"rows", plain.rows.size()}, {"paired_rows", plain.paired_rows()}}}});
}

std::string to_json(const Coverage& coverage) {
  Json array = Json::array();
  for (const auto& [function, blocks, reached] : coverage.functions)
    array.push_back({{"function", function}, {"blocks", blocks}, {"reached", reached}});
  return print({{"functions", array}});
}

std::string to_json(const Health& health) {
  Json array = Json::array();
  for (const auto& [name, checks] : health.sections)
    for (const oracles::HealthCheck& check : checks)
      array.push_back(
          {{"section", name}, {"subject", check.subject}, {"ok", check.ok}, {"detail", check.detail}});
  return print({{"checks", array}});
}

}  // namespace emifuzz::fuzzer::report
