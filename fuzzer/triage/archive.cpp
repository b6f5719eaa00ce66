#include "fuzzer/triage/archive.h"

#include <algorithm>

#include "corpus/errors.h"

namespace emifuzz::fuzzer::triage {
namespace {

/// The mark is read from disk each time, since people mark findings while the campaign runs.
corpus::State state_on_disk(const corpus::Path& folder) {
  try {
    return corpus::load_mark(folder).value_or(corpus::Mark()).state;
  } catch (const corpus::BadInput&) {
    return corpus::State::known;  // Somebody has said something of it, so it must stay.
  }
}

}  // namespace

Archive::Archive(const Overview& overview, corpus::Ledger& ledger, const KnownBugs& known)
    : root_(overview.root), ledger_(ledger), known_groups_(known.groups) {
  for (const Group& group : overview.groups) {
    ledger_.groups[group.id] = group.record;
    for (const auto& [folder, finding] : group.members) {
      const std::string& repro = finding.evidence.repro;
      members_[group.id].push_back({folder, repro.size(), corpus::digest(repro), finding.suspects});
    }
  }
  for (const auto& [folder, finding] : overview.flaky) flaky_signatures_.insert(finding.evidence.signature);

  // A group of which nothing is kept was deleted, or is known no longer. It can be found anew.
  const auto is_lost = [&](const std::string& id) {
    return !id.empty() && !members_.contains(id) && !known_groups_.contains(id);
  };
  std::erase_if(ledger_.groups, [&](const auto& entry) { return is_lost(entry.first); });
  std::erase_if(ledger_.signatures, [&](const auto& entry) { return is_lost(entry.second.group); });
  for (auto& [id, record] : ledger_.groups) record.known = known_groups_.contains(id);
  for (const auto& [signature, group] : known.signatures)
    ledger_.signatures.try_emplace(signature, corpus::SignatureRecord{.repeats = 1, .group = group});
}

Filing Archive::file(const corpus::Finding& finding) {
  if (finding.stage == corpus::Stage::flaky) return file_flaky(finding);

  corpus::GroupRecord& record = ledger_.groups[finding.group];
  record.add(finding);
  record.known = known_groups_.contains(finding.group);
  if (record.known) return {Filing::As::known};

  std::vector<Member>& members = members_[finding.group];
  std::erase_if(members, [](const Member& member) { return !std::filesystem::exists(member.folder); });
  Filing::As as = members.empty() ? Filing::As::new_group : Filing::As::repeat;
  for (const Member& member : members) {
    const corpus::State state = state_on_disk(member.folder);
    if (state == corpus::State::fixed) {
      corpus::save_mark(member.folder, {corpus::State::fresh, "was marked fixed, and has returned"});
      as = Filing::As::returned;
    } else if (state != corpus::State::fresh) {
      // Somebody may have cited these very findings.
      return {Filing::As::repeat};
    }
  }
  return {as, keep_if_small(finding, members)};
}

bool Archive::holds(const std::string& id) const {
  return std::filesystem::exists(corpus::stage_folder(root_, corpus::Stage::reduced) / id) ||
         std::filesystem::exists(corpus::stage_folder(root_, corpus::Stage::flaky) / id);
}

std::vector<corpus::Path> Archive::folders_of(const std::string& group) const {
  std::vector<corpus::Path> folders;
  if (const auto members = members_.find(group); members != members_.end())
    for (const Member& member : members->second) folders.push_back(member.folder);
  return folders;
}

Filing Archive::file_flaky(const corpus::Finding& finding) {
  const std::string& signature = finding.evidence.signature;
  if (flaky_signatures_.size() >= kKeptFlaky || flaky_signatures_.count(signature) >= kKeptFlakyPerSignature)
    return {Filing::As::flaky};
  flaky_signatures_.insert(signature);
  return {Filing::As::flaky, corpus::add_finding(root_, finding)};
}

std::optional<corpus::Path> Archive::keep_if_small(corpus::Finding finding, std::vector<Member>& members) {
  const std::string& repro = finding.evidence.repro;
  const std::string digest = corpus::digest(repro);
  const auto place = std::ranges::upper_bound(members, repro.size(), {}, &Member::bytes);
  if (static_cast<std::size_t>(place - members.begin()) >= kKeptPerGroup ||
      std::ranges::count(members, digest, &Member::repro_digest) != 0)
    return std::nullopt;

  // The finding for which the suspects were ranked may have to make way.
  for (const Member& member : members)
    if (finding.suspects.empty()) finding.suspects = member.suspects;
  corpus::Path folder = corpus::add_finding(root_, finding);
  members.insert(place, {folder, repro.size(), digest, finding.suspects});
  if (members.size() > kKeptPerGroup) {
    corpus::remove_folder(members.back().folder);
    members.pop_back();
  }
  return folder;
}

}  // namespace emifuzz::fuzzer::triage
