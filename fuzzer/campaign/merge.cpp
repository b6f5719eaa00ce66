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

corpus::Target common_target(std::vector<corpus::Path> campaigns, const corpus::Path& out,
                             bool across_builds) {
  if (corpus::is_campaign(out)) {
    if (!corpus::is_merged(out) && corpus::load_campaign(out).tally.cases > 0)
      throw corpus::BadInput(
          fmt::format("{}: holds a campaign of its own; choose another --out", out.string()));
    campaigns.insert(campaigns.begin(), out);
  }
  corpus::Target target = corpus::load_campaign(campaigns.front()).target;
  for (const corpus::Path& root : campaigns) {
    const corpus::Target other = corpus::load_campaign(root).target;
    if (other.is_same_release(target) || (across_builds && other.name == target.name)) continue;
    throw corpus::BadInput(fmt::format("{}: holds a campaign on {} {}, and {} one on {} {}{}; {}",
                                       root.string(), other.name, other.version, campaigns.front().string(),
                                       target.name, target.version,
                                       other.version == target.version ? " built otherwise" : "",
                                       other.name == target.name ? "--across-builds merges them all the same"
                                                                 : "only those on one system can be merged"));
  }
  return across_builds ? corpus::load_campaign(campaigns.back()).target : target;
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
  for (const auto& [id, record] : part.groups) sum.groups[id] += record;
  sum.signatures.insert(part.signatures.begin(), part.signatures.end());
}

void add_up(const Parts& parts, corpus::CampaignState& state, corpus::Ledger& ledger) {
  state = parts.begin()->second.state;
  state.scratch.clear();
  ledger.groups.clear();
  ledger.builds.clear();
  for (const auto& [key, part] : parts) {
    const corpus::Target& target = part.state.target;
    for (const corpus::Sighting& build :
         part.ledger.builds.empty()
             ? std::vector<corpus::Sighting>{{target.version, target.build, part.state.started_at}}
             : part.ledger.builds)
      if (std::ranges::none_of(ledger.builds, [&](const corpus::Sighting& each) {
            return each.version == build.version && each.build == build.build;
          }))
        ledger.builds.push_back(build);
    if (key != parts.begin()->first) add_counts(state, part.state);
    add_counts(ledger, part.ledger);
  }
  std::ranges::sort(ledger.builds, {}, &corpus::Sighting::at);
}

/// Files the findings of one source after another, as a campaign would file its own.
class Collector {
 public:
  explicit Collector(const triage::Overview& own) : root_(own.root), archive_(own, uncounted_, {}) {
    for (const auto& [folder, finding] : own.pending) waiting_.insert(finding.evidence.signature);
  }

  void add(const triage::Overview& source, const corpus::Ledger& ledger) {
    for (const triage::Group& group : source.groups) {
      archive_.adopt(group);
      for (const corpus::StoredFinding& member : group.members)
        corpus::remove_folder(corpus::stage_folder(root_, corpus::Stage::pending) / member.finding.id);
    }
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
  corpus::Path root_;
  /// The counts come from the parts, whatever is filed here.
  corpus::Ledger uncounted_;
  triage::Archive archive_;

  /// One failure of each untried signature is enough to wait for the reducer.
  std::set<std::string> waiting_;
};

}  // namespace

void merge(const std::vector<corpus::Path>& sources, const corpus::Path& out, bool across_builds,
           const std::function<void(const std::string&)>& on_damage) {
  const corpus::Target target = common_target(sources, out, across_builds);
  Parts given;
  for (const corpus::Path& source : sources) add_parts(given, corpus::load_parts(source));
  if (given.empty())
    throw corpus::BadInput(
        fmt::format("{}: its merge was cut short; run that again", sources.front().string()));

  corpus::CampaignFolder folder(out, corpus::is_campaign(out) ? corpus::load_campaign(out).target : target);
  if (!folder.state().target.is_same_release(target)) corpus::CaseStore(out, "").forget_features();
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
    if (corpus::load_campaign(source).target.is_same_release(target)) {
      stored_corpus.import(source, seen);
    } else {
      // The features of another build say nothing of this one.
      const corpus::CaseStore theirs(source, "");
      for (const std::string& name : theirs.names())
        if (const std::optional<std::string> text = theirs.text(name))
          stored_corpus.store().add_unchecked(*text);
    }
  }
  stored_corpus.minimise();
  state.corpus_cases = stored_corpus.entries().size();
  state.features = stored_corpus.covered().size();
  folder.save_ledger();
  folder.save_state(state.updated_at);
}

}  // namespace emifuzz::fuzzer::campaign
