#include "fuzzer/campaign/jobs/shared_state.h"

#include <semaphore.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <new>

#include <llvm/Support/Errno.h>

#include "corpus/files.h"
#include "targets/cpu_time.h"
#include "targets/process/descriptor.h"

namespace emifuzz::fuzzer::campaign {
namespace {

constexpr std::size_t kMaxRows = 4096;
/// Tool errors and refusals have free text, and must leave room for all else.
constexpr std::size_t kMaxRowsWithToolErrors = kMaxRows / 2;
constexpr std::size_t kMaxRowsWithRefusals = kMaxRows / 3;
constexpr std::size_t kMaxKeyBytes = 240;
constexpr double kNoCase = -1;
constexpr double kMicrosecond = 1e-6;
/// This much is inaccessible on both sides, so that a runaway write faults before it arrives.
constexpr std::size_t kGuardBytes = 1 << 20;

/// No count grows by a million million between two looks.
template <typename Count>
bool follows(Count now, Count before) {
  return now >= before && static_cast<double>(now - before) < 1e12;
}

/// Drops the "name:line: " of a refusal, so that those with one cause are counted together.
std::string_view without_place(std::string_view refusal) {
  const std::size_t end = refusal.find(": ");
  return end == std::string_view::npos ? refusal : refusal.substr(end + 2);
}

}  // namespace

enum class SharedState::Section : char {
  held,
  violated,
  crashed,
  inconclusive,
  tool_error,
  counter,
  refusal,
  microseconds_of_kind,
  compared_of_kind,
  features_of_kind
};

/// The arrays of text are not initialised, so their pages cost nothing until they are used.
struct SharedState::Memory {
  struct Row {
    std::atomic<std::uint64_t> count;
    std::size_t key_bytes;
    /// A key is the section, a name, a zero byte and a detail.
    std::array<char, kMaxKeyBytes> key;

    [[nodiscard]] std::string_view key_text() const { return {key.data(), std::min(key_bytes, key.size())}; }
  };

  sem_t resumed;
  std::atomic<bool> pause_requested;
  std::atomic<std::uint64_t> cases_begun;
  std::atomic<std::uint64_t> cases;
  std::atomic<std::uint64_t> refused;
  std::atomic<double> target_cpu_seconds;
  Streaks streaks;
  std::atomic<std::size_t> row_count;
  std::array<Row, kMaxRows> rows;
  std::size_t emphasis_bytes = 0;
  std::array<char, 1 << 16> emphasis_text;

  std::atomic<double> busy_since;
  std::atomic<bool> in_flight;
  std::size_t case_bytes;
  std::array<char, corpus::kMaxFileBytes> case_text;
};

SharedState::SharedState() {
  void* area = mmap(nullptr, sizeof(Memory) + 2 * kGuardBytes, PROT_NONE,
                    MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (area == MAP_FAILED ||
      mprotect(static_cast<char*>(area) + kGuardBytes, sizeof(Memory), PROT_READ | PROT_WRITE) != 0)
    targets::process::throw_errno("cannot share memory");
  memory_ = new (static_cast<char*>(area) + kGuardBytes) Memory;
  reset_for_new_child();
}

SharedState::~SharedState() {
  munmap(reinterpret_cast<char*>(memory_) - kGuardBytes, sizeof(Memory) + 2 * kGuardBytes);
}

void SharedState::begin_case(std::string_view text) {
  memory_->case_bytes = text.copy(memory_->case_text.data(), memory_->case_text.size());
  memory_->busy_since = targets::own_cpu_seconds();
  memory_->in_flight = true;
  ++memory_->cases_begun;
}

void SharedState::note_emphasis(const mutators::Emphasis& emphasis) {
  memory_->emphasis_bytes =
      emphasis.to_text().copy(memory_->emphasis_text.data(), memory_->emphasis_text.size());
}

mutators::Emphasis SharedState::emphasis() const {
  return mutators::Emphasis::from_text(
      {memory_->emphasis_text.data(), std::min(memory_->emphasis_bytes, memory_->emphasis_text.size())});
}

SharedState::Streaks SharedState::end_case(const oracles::Report& report) {
  memory_->in_flight = false;
  memory_->busy_since = targets::own_cpu_seconds();
  bool decided = false;
  bool tool_failed = false;
  for (const auto& [outcome, relation, reason] : report.verdicts) {
    using enum oracles::Outcome;
    switch (outcome) {
      case holds: add(Section::held, relation, "", 1); break;
      case violated: add(Section::violated, relation, "", 1); break;
      case crashed: add(Section::crashed, relation, "", 1); break;
      case inconclusive: add(Section::inconclusive, relation, reason, 1); break;
      case tool_error: add(Section::tool_error, "", reason, 1); break;
    }
    decided = decided || (outcome != inconclusive && outcome != tool_error);
    tool_failed = tool_failed || outcome == tool_error;
  }
  for (const auto& [name, count] : report.counters) add(Section::counter, name, "", count);
  for (const auto& [kind, figures] : report.kinds) {
    add(Section::microseconds_of_kind, kind.name(), "",
        static_cast<std::uint64_t>(figures.cpu_seconds / kMicrosecond));
    add(Section::compared_of_kind, kind.name(), "", figures.compared);
    add(Section::features_of_kind, kind.name(), "", figures.new_features);
  }
  if (report.refusal) add(Section::refusal, "", without_place(*report.refusal), 1);
  memory_->target_cpu_seconds += report.target_cpu_seconds;
  memory_->refused += report.refusal ? 1 : 0;
  ++memory_->cases;

  Streaks& streaks = memory_->streaks;
  streaks = decided ? Streaks() : Streaks{streaks.undecided + 1, tool_failed ? streaks.tool_errors + 1 : 0};
  return streaks;
}

void SharedState::add(Section section, std::string_view name, std::string_view detail, std::uint64_t count) {
  key_.assign(1, static_cast<char>(section)).append(name).append(1, '\0').append(detail);
  key_.resize(std::min(key_.size(), kMaxKeyBytes));
  // A child starts without the rows that those before it have added.
  const std::size_t used = memory_->row_count;
  for (std::size_t row = rows_.size(); row < used; ++row) rows_.emplace(memory_->rows[row].key_text(), row);

  if (const auto row = rows_.find(key_); row != rows_.end()) {
    memory_->rows[row->second].count += count;
  } else if (detail != "other" && ((section == Section::tool_error && used >= kMaxRowsWithToolErrors) ||
                                   (section == Section::refusal && used >= kMaxRowsWithRefusals))) {
    add(section, name, "other", count);
  } else if (used < kMaxRows) {
    Memory::Row& fresh = memory_->rows[used];
    fresh.key_bytes = key_.copy(fresh.key.data(), fresh.key.size());
    fresh.count = count;
    ++memory_->row_count;
  }
}

bool SharedState::take_pause_request() { return memory_->pause_requested.exchange(false); }

void SharedState::wait_for_resume() { llvm::sys::RetryAfterSignal(-1, sem_wait, &memory_->resumed); }

bool SharedState::audit() {
  Counts now{memory_->cases_begun, memory_->cases, memory_->refused, memory_->target_cpu_seconds};
  const std::size_t used = memory_->row_count;
  if (used < audited_keys_.size() || used > kMaxRows || !follows(now.cases_begun, audited_.cases_begun) ||
      !follows(now.cases, audited_.cases) || !follows(now.refused, audited_.refused) ||
      !follows(now.target_cpu_seconds, audited_.target_cpu_seconds))
    return false;
  std::vector<std::string> new_keys;
  for (std::size_t row = 0; row < used; ++row) {
    const std::string_view key = memory_->rows[row].key_text();
    now.rows.push_back(memory_->rows[row].count);
    const bool is_old = row < audited_keys_.size();
    if (!follows(now.rows.back(), is_old ? audited_.rows[row] : 0) ||
        (is_old ? key != audited_keys_[row] : key.size() < 2))
      return false;
    if (!is_old) new_keys.emplace_back(key);
  }
  audited_ = std::move(now);
  audited_keys_.insert(audited_keys_.end(), new_keys.begin(), new_keys.end());
  return true;
}

corpus::Tally SharedState::tally() const {
  corpus::Tally tally{.cases = audited_.cases,
                      .refused = audited_.refused,
                      .target_cpu_seconds = audited_.target_cpu_seconds};
  for (std::size_t row = 0; row < audited_keys_.size(); ++row) {
    const std::string_view key = audited_keys_[row];
    const std::size_t name_end = std::min(key.find('\0', 1), key.size() - 1);
    const std::string name(key.substr(1, name_end - 1));
    const std::string detail(key.substr(name_end + 1));
    const std::uint64_t count = audited_.rows[row];
    switch (static_cast<Section>(key[0])) {
      case Section::held: tally.relations[name].held += count; break;
      case Section::violated: tally.relations[name].violated += count; break;
      case Section::crashed: tally.relations[name].crashed += count; break;
      case Section::inconclusive: tally.relations[name].inconclusive[detail] += count; break;
      case Section::tool_error: tally.count_tool_error(detail, count); break;
      case Section::refusal: tally.count_refusal(detail, count); break;
      case Section::counter: tally.counters[name] += count; break;
      case Section::microseconds_of_kind:
        tally.kinds[name].cpu_seconds += static_cast<double>(count) * kMicrosecond;
        break;
      case Section::compared_of_kind: tally.kinds[name].compared += count; break;
      case Section::features_of_kind: tally.kinds[name].new_features += count; break;
    }
  }
  return tally;
}

std::uint64_t SharedState::cases_begun() const { return memory_->cases_begun; }

std::optional<double> SharedState::busy_since() const {
  const double since = memory_->busy_since;
  return since == kNoCase ? std::nullopt : std::optional(since);
}

std::optional<std::string> SharedState::take_case_in_flight() {
  if (!memory_->in_flight.exchange(false)) return std::nullopt;
  return std::string(memory_->case_text.data(), std::min(memory_->case_bytes, memory_->case_text.size()));
}

void SharedState::reset_for_new_child() {
  if (!audit()) {
    memory_->cases_begun = audited_.cases_begun;
    memory_->cases = audited_.cases;
    memory_->refused = audited_.refused;
    memory_->target_cpu_seconds = audited_.target_cpu_seconds;
    memory_->streaks = {};
    memory_->row_count = audited_keys_.size();
    for (std::size_t row = 0; row < audited_keys_.size(); ++row) {
      Memory::Row& restored = memory_->rows[row];
      restored.key_bytes = audited_keys_[row].copy(restored.key.data(), restored.key.size());
      restored.count = audited_.rows[row];
    }
  }
  sem_init(&memory_->resumed, /*pshared=*/1, 0);
  memory_->pause_requested = false;
  memory_->busy_since = kNoCase;
  memory_->in_flight = false;
}

void SharedState::request_pause(bool wanted) { memory_->pause_requested = wanted; }

void SharedState::resume() { sem_post(&memory_->resumed); }

}  // namespace emifuzz::fuzzer::campaign
