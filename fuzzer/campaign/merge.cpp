#include "fuzzer/campaign/merge.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "corpus/campaign_folder.h"
#include "corpus/errors.h"
#include "fuzzer/guidance/stored_corpus.h"
#include "fuzzer/triage/archive.h"

namespace emifuzz::fuzzer::campaign {
namespace {

using Parts = std::map<std::string, corpus::Part>;

corpus::Target common_target(std::vector<corpus::Path> campaigns, const corpus::Path& out) {
  if (corpus::is_campaign(out)) {
    if (!corpus::is_merged(out) && corpus::load_campaign(out).tally.cases > 0)
      throw corpus::BadInput(
          fmt::format("{}: holds a campaign of its own; choose another --out", out.string()));
    campaigns.insert(campaigns.begin(), out);
  }
  corpus::Target target = corpus::load_campaign(campaigns.front()).target;
  for (const corpus::Path& root : campaigns) {
    const corpus::Target other = corpus::load_campaign(root).target;
    if (other.is_same_release(target)) continue;
    throw corpus::BadInput(fmt::format(
        "{}: holds a campaign on {} {}, and {} one on {} {}{}; only those on one build can be merged",
        root.string(), other.name, other.version, campaigns.front().string(), target.name, target.version,
        other.version == target.version ? " built otherwise" : ""));
  }
  return target;
}

/// Of two states of one campaign, the later one includes the earlier one.
void add_parts(Parts& parts, Parts more) {
  for (auto& [key, part] : more)
    if (!parts.contains(key) || part.state.cpu_seconds >= parts[key].state.cpu_seconds)
      parts[key] = std::move(part);
}

void add_counts(corpus::CampaignState& sum, const corpus::CampaignState& part) {
  sum.started_at = std::min(sum.started_at, part.started_at);
  sum.updated_at = std::max(sum.updated_at, part.updated_at);
  sum.wall_seconds = std::max(sum.wall_seconds, part.wall_seconds);
  sum.last_feature_cpu_seconds = std::max(sum.last_feature_cpu_seconds, part.last_feature_cpu_seconds);
  sum.peak_worker_bytes = std::max(sum.peak_worker_bytes, part.peak_worker_bytes);
  sum.jobs += part.jobs;
  sum.cpu_seconds += part.cpu_seconds;
  sum.triage_cpu_seconds += part.triage_cpu_seconds;
  sum.failures += part.failures;
  sum.restarts += part.restarts;
  sum.tally += part.tally;
  for (const auto& [name, figures] : part.seeds) sum.seeds[name] += figures;
}

void add_counts(corpus::Ledger& sum, const corpus::Ledger& part) {
  for (const auto& [id, record] : part.groups) {
    const auto [place, is_first] = sum.groups.try_emplace(id, record);
    if (is_first) continue;
    corpus::GroupRecord& total = place->second;
    total.reduced += record.reduced;
    total.alike += record.alike;
    total.first_cpu_seconds = std::min(total.first_cpu_seconds, record.first_cpu_seconds);
    total.known = total.known || record.known;
    for (const auto& [relation, count] : record.relations) total.relations[relation] += count;
    for (const auto& [origin, count] : record.origins) total.origins[origin] += count;
    for (const auto& [by, count] : record.found_by) total.found_by[by] += count;
    for (const auto& [kind, count] : record.case_kinds) total.case_kinds[kind] += count;
  }
  sum.signatures.insert(part.signatures.begin(), part.signatures.end());
}

void add_up(const Parts& parts, corpus::CampaignState& state, corpus::Ledger& ledger) {
  state = parts.begin()->second.state;
  state.scratch.clear();
  ledger.groups.clear();
  for (const auto& [key, part] : parts) {
    if (key != parts.begin()->first) add_counts(state, part.state);
    add_counts(ledger, part.ledger);
  }
}

/// Files the findings of one source after another, as a campaign would file its own.
class Collector {
 public:
  explicit Collector(const triage::Overview& own) : root_(own.root), archive_(own, uncounted_, {}) {
    for (const triage::Group& group : own.groups)
      if (group.mark != corpus::Mark()) marked_.insert(group.id);
    for (const auto& [folder, finding] : own.pending) waiting_.insert(finding.evidence.signature);
  }

  void add(const triage::Overview& source, const corpus::Ledger& ledger) {
    for (const triage::Group& group : source.groups) add(group);
    for (const auto& [folder, finding] : source.flaky)
      if (!archive_.holds(finding.id)) archive_.file(finding);
    for (const auto& [folder, finding] : source.pending) {
      const std::string& signature = finding.evidence.signature;
      if (!archive_.holds(finding.id) && !ledger.signatures.contains(signature) &&
          waiting_.insert(signature).second)
        corpus::add_finding(root_, finding);
    }
  }

 private:
  void add(const triage::Group& group) {
    // Somebody may have cited the findings that a marked group has.
    if (marked_.contains(group.id)) return;
    for (const corpus::StoredFinding& member : group.members) {
      if (archive_.holds(member.finding.id)) continue;
      corpus::Finding finding = member.finding;
      finding.mark.reset();
      archive_.file(finding);
      corpus::remove_folder(corpus::stage_folder(root_, corpus::Stage::pending) / finding.id);
    }
    if (group.mark == corpus::Mark()) return;
    marked_.insert(group.id);
    for (const corpus::Path& folder : archive_.folders_of(group.id)) corpus::save_mark(folder, group.mark);
  }

  corpus::Path root_;
  /// The counts come from the parts, whatever is filed here.
  corpus::Ledger uncounted_;
  triage::Archive archive_;
  std::set<std::string> marked_;
  /// One failure of each untried signature is enough to wait for the reducer.
  std::set<std::string> waiting_;
};

}  // namespace

void merge(const std::vector<corpus::Path>& sources, const corpus::Path& out,
           const std::function<void(const std::string&)>& on_damage) {
  const corpus::Target target = common_target(sources, out);
  Parts given;
  for (const corpus::Path& source : sources) add_parts(given, corpus::load_parts(source));
  if (given.empty())
    throw corpus::BadInput(
        fmt::format("{}: its merge was cut short; run that again", sources.front().string()));

  corpus::CampaignFolder folder(out, target);
  Parts parts = corpus::is_merged(out) ? corpus::load_parts(out) : Parts();
  add_parts(parts, std::move(given));
  for (const auto& [key, part] : parts) folder.save_part(key, part);
  corpus::CampaignState& state = folder.state();
  add_up(parts, state, folder.ledger());
  state.target = target;

  Collector collector(triage::survey(out));
  guidance::StoredCorpus stored_corpus(out, state.coverage);
  std::set<std::string> seen;
  for (const corpus::Path& source : sources) {
    const triage::Overview overview = triage::survey(source);
    std::ranges::for_each(overview.errors, on_damage);
    collector.add(overview, folder.ledger());
    stored_corpus.import(source, seen);
  }
  stored_corpus.minimise();
  state.corpus_cases = stored_corpus.entries().size();
  state.features = stored_corpus.covered().size();
  folder.save_ledger();
  folder.save_state(state.updated_at);
}

}  // namespace emifuzz::fuzzer::campaign
