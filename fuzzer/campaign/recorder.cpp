#include "fuzzer/campaign/recorder.h"

#include <algorithm>

#include <fmt/format.h>

#include "corpus/errors.h"
#include "corpus/seal.h"

namespace emifuzz::fuzzer::campaign {
namespace {

constexpr std::size_t kMaxRememberedImports = 200'000;

triage::Overview survey_and_warn(const corpus::Path& root, const Observer& observer) {
  triage::Overview overview = triage::survey(root);
  for (const std::string& error : overview.errors) observer.on_notice(error);
  return overview;
}

/// Returns the record of a covering array. What `earlier` has covered stays if the array is the same.
corpus::Walk resume_array(const oracles::Configurations& configurations, const corpus::Walk& earlier) {
  const auto& array = configurations.array();
  std::string rows = std::to_string(configurations.strength());
  for (std::size_t row = 0; row < array.rows.size(); ++row)
    for (const std::string& value : configurations.values_of(row)) rows += std::to_string(row) + value + '\n';
  const corpus::Walk record{configurations.name(), configurations.strength(), corpus::digest(rows),
                            array.rows.size(),     array.paired_rows(),       array.tuples};
  return record.digest == earlier.digest ? earlier : record;
}

/// Moves the counters by which checks name their rows out of `counters`, and into `record`.
void count_rows(corpus::Walk& record, const oracles::Configurations& configurations,
                corpus::Counts& counters) {
  const std::size_t before = record.rows_run.size();
  for (std::size_t row = 0; row < record.rows; ++row)
    if (counters.erase(std::string(oracles::Configurations::kCounterPrefix) + std::to_string(row)) != 0)
      record.rows_run.insert(row);
  if (record.rows_run.size() > before) record.tuples_covered = configurations.tuples_in(record.rows_run);
}

}  // namespace

Recorder::Recorder(const Settings& settings, const TargetFacts& facts, const Observer& observer,
                   Meters meters)
    : settings_(settings),
      observer_(observer),
      configurations_(facts.configurations),
      meters_(std::move(meters)),
      folder_(settings.out, facts.target),
      corpus_(settings.out, facts.coverage),
      triage_(survey_and_warn(settings.out, observer), folder_.ledger(), settings.known) {
  Scratch::remove_abandoned(state_.scratch);
  state_.scratch = scratch_.path();
  // A kill may have come between storing a failure and saving the count.
  state_.failures = std::max<std::uint64_t>(state_.failures, triage_.groups() + triage_.pending());
  state_.seal = corpus::seal_of(corpus::sealed_text(settings.out, state_.target));
  state_.seed = settings.seed;
  state_.jobs = settings.jobs;
  state_.flag_sets = settings.domain.flag_sets;
  state_.relations = facts.own_relations;
  for (const auto& relation : settings.system.relations)
    if (!settings.domain.spec && is_selected(relation, settings.domain))
      state_.relations.emplace_back(relation.name);
  state_.search = settings.search.names();
  state_.coverage = facts.coverage;
  state_.walk = configurations_ ? resume_array(*configurations_, before_.walk) : corpus::Walk();
  folder_.save_state();
}

std::vector<Assignment> Recorder::start() {
  std::vector<Assignment> assignments = assign_jobs(settings_, state_, folder_.ledger(), corpus_);
  observer_.on_start(state_, folder_.resumed());
  if (configurations_)
    for (const std::string& value : configurations_->left_out())
      notify("left out, as the target cannot take it: " + value);
  import_from_a_shard();
  return assignments;
}

void Recorder::save_and_import_if_due() {
  if (state_timer_.is_due()) {
    folder_.require_free_space();
    folder_.save_state();
  }
  if (import_timer_.is_due()) import_from_a_shard();
  if (ledger_timer_.is_due()) folder_.save_ledger();
}

corpus::Tally Recorder::tally_of_this_run() const {
  corpus::Tally tally = own_errors_;
  return tally += meters_.tally();
}

/// It reads one other shard at a time, so that the cost does not grow with their number. What that has
/// imported comes along, so news still spreads quickly.
void Recorder::import_from_a_shard() {
  if (!settings_.shard) return;
  try {
    std::vector<corpus::Path> others =
        corpus::list_folder(corpus::shards_folder(settings_.shard->shared_folder));
    std::erase(others, settings_.out);
    if (others.empty()) return;
    const corpus::Path other =
        mutators::Random((settings_.shard->number << 32) + import_turns_++).pick(others);
    if (imported_.size() > kMaxRememberedImports) imported_.clear();
    if (corpus::is_campaign(other) && corpus::load_campaign(other).target.is_same_release(state_.target))
      corpus_.import(other, imported_);
  } catch (const corpus::BadInput& error) {
    notify(fmt::format("not imported: {}", error.what()));
  }
}

void Recorder::update_state() {
  state_.tally = before_.tally;
  state_.tally += tally_of_this_run();
  if (configurations_) count_rows(state_.walk, *configurations_, state_.tally.counters);
  state_.wall_seconds = before_.wall_seconds + run_wall_seconds();
  state_.cpu_seconds = campaign_cpu_seconds();
  state_.corpus_cases = corpus_.entries().size();
  state_.features = corpus_.covered().size();
  corpus::extend(folder_.ledger().timeline,
                 {state_.cpu_seconds, state_.tally.total().checks(), state_.features});
}

void Recorder::finish() {
  update_state();
  state_.scratch.clear();
  folder_.save_state();
  folder_.save_ledger();
}

void Recorder::file(const corpus::Finding& finding) {
  const triage::Filing filing = triage_.file(finding);
  // The saved counts must account for every group that the user has been told of.
  if (filing.as == triage::Filing::As::new_group) {
    update_state();
    folder_.save_state();
    folder_.save_ledger();
  }
  observer_.on_filed(finding, filing);
}

void Recorder::add_failure(corpus::Finding finding) {
  ++state_.failures;
  finding.cpu_seconds = campaign_cpu_seconds();
  if (finding.stage == corpus::Stage::pending) {
    triage_.admit(finding);
  } else {
    file(finding);
  }
}

void Recorder::add_case(std::string_view text, const corpus::Features& features) {
  if (corpus_.offer(text, features)) state_.last_feature_cpu_seconds = campaign_cpu_seconds();
}

void Recorder::add_checked_seed(const Seed& seed) {
  const std::string digest = corpus::digest(seed.subject.text);
  // A worker that came back to such a seed would die again.
  if (!state_.seeds.contains(seed.subject.name) &&
      std::ranges::count(settings_.seeds, seed.subject.name, &oracles::Case::name) != 0)
    state_.seeds[seed.subject.name] = {.cases = 1, .failures = 1};
  if (seed.origin != Seed::Origin::corpus) {
    folder_.ledger().seeds.insert(digest);
  } else if (!corpus_.entries().contains(digest)) {
    corpus_.store().remove(digest);  // It comes back, with its features, if any of them is new.
  }
}

void Recorder::add_seed_figures(const corpus::SeedTable& news) {
  for (const auto& [name, figures] : news) {
    // Among much code many files are no programs, and `status` lists them.
    if (!figures.refusal.empty() && state_.seeds[name].refusal.empty() && !settings_.has_much_code())
      notify((settings_.code.empty() ? "seed not used: " : "seed not used as a whole: ") + figures.refusal);
    state_.seeds[name] += figures;
  }
}

void Recorder::add_reduction(const corpus::Finding& finding, double cpu_seconds) {
  state_.triage_cpu_seconds += cpu_seconds;
  if (finding.stage == corpus::Stage::pending) {
    triage_.put_back(finding);
  } else {
    file(finding);
  }
}

void Recorder::add_alike(const corpus::Finding& finding, const std::string& group, double cpu_seconds) {
  state_.triage_cpu_seconds += cpu_seconds;
  triage_.file_as_alike(finding, group);
}

void Recorder::add_tool_error(const std::string& message, std::string_view text) {
  const bool is_first = !message.empty() && !own_errors_.tool_errors.contains(message);
  if (!message.empty()) own_errors_.count_tool_error(message);
  if (const auto path = folder_.keep_tool_error(text, settings_.system.extension)) {
    notify(
        fmt::format("{}; the case is in {}", message.empty() ? "a check failed" : message, path->string()));
  } else if (is_first && own_errors_.tool_errors.contains(message)) {
    notify(message);
  }
}

}  // namespace emifuzz::fuzzer::campaign
