#include "fuzzer/triage/queue.h"

namespace emifuzz::fuzzer::triage {
namespace {

Backlog::Entry entry_of(const corpus::Finding& finding) {
  return {
      finding.id,       finding.evidence.signature, finding.evidence.repro.size(), finding.reduction.attempts,
      finding.found_by, finding.case_kind};
}

corpus::Path pending_folder(const corpus::Path& root) { return stage_folder(root, corpus::Stage::pending); }

}  // namespace

TriageQueue::TriageQueue(const Overview& overview, corpus::Ledger& ledger, const KnownBugs& known)
    : root_(overview.root), ledger_(ledger), archive_(overview, ledger, known), backlog_(ledger.signatures) {
  for (const auto& [folder, finding] : overview.pending) {
    pending_ids_.insert(finding.id);
    backlog_.restore(entry_of(finding));
  }
  // A run was killed between filing one and removing it here.
  for (const corpus::Path& folder : corpus::list_folder(pending_folder(root_)))
    if (archive_.holds(folder.filename())) drop_pending(folder.filename());
}

void TriageQueue::admit(const corpus::Finding& finding) {
  if (pending_ids_.contains(finding.id) || archive_.holds(finding.id)) {
    count_as_alike(entry_of(finding));
    return;
  }
  const std::optional<Backlog::Entry> left_out = backlog_.offer(entry_of(finding));
  if (!left_out || left_out->id != finding.id) {
    corpus::add_finding(root_, finding);
    pending_ids_.insert(finding.id);
  }
  if (left_out) {
    count_as_alike(*left_out);
    drop_pending(left_out->id);
  }
}

std::optional<corpus::Finding> TriageQueue::lend(bool promising_only) {
  const std::optional<Backlog::Entry> entry = backlog_.take(promising_only);
  if (!entry) return std::nullopt;
  // If it cannot be read, it waits no more.
  auto node = pending_ids_.extract(entry->id);
  corpus::Finding finding = corpus::load_finding(pending_folder(root_) / entry->id).finding;
  pending_ids_.insert(std::move(node));
  return finding;
}

void TriageQueue::put_back(const corpus::Finding& finding) {
  corpus::add_finding(root_, finding);
  backlog_.restore(entry_of(finding));
}

Filing TriageQueue::file(const corpus::Finding& finding) {
  Filing filing = archive_.file(finding);
  backlog_.learn(finding.evidence.signature, filing.group, filing.as == Filing::As::new_group);
  repeats_ = filing.as == Filing::As::new_group ? 0 : repeats_ + 1;
  drop_pending(finding.id);
  return filing;
}

void TriageQueue::file_as_alike(const corpus::Finding& finding, const std::string& group) {
  backlog_.learn(finding.evidence.signature, group, /*group_is_new=*/false);
  count_as_alike(entry_of(finding));
  drop_pending(finding.id);
}

void TriageQueue::count_as_alike(const Backlog::Entry& entry) {
  const auto record = ledger_.signatures.find(entry.signature);
  if (record == ledger_.signatures.end()) return;
  const auto group = ledger_.groups.find(record->second.group);
  if (group == ledger_.groups.end()) return;
  ++group->second.alike;
  group->second.count_hit(entry.found_by, entry.case_kind);
}

void TriageQueue::drop_pending(const std::string& id) {
  corpus::remove_folder(pending_folder(root_) / id);
  pending_ids_.erase(id);
}

}  // namespace emifuzz::fuzzer::triage
