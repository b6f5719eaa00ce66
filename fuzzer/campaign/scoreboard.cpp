#include "fuzzer/campaign/scoreboard.h"

#include <semaphore.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <new>
#include <system_error>

#include <llvm/Support/Errno.h>

#include "corpus/files.h"
#include "targets/cpu_time.h"

namespace emifuzz::fuzzer::campaign {
namespace {

constexpr std::size_t kMaxRows = 4096;
/// Tool errors have free text, and must leave room for all else.
constexpr std::size_t kMaxRowsWithToolErrors = kMaxRows / 2;
constexpr std::size_t kMaxKeyBytes = 240;
constexpr double kNoCase = -1;
/// Inaccessible, on both sides, so that a runaway write faults before it arrives.
constexpr std::size_t kGuardBytes = 1 << 20;

/// No count grows by a million million between two looks.
template <typename Count>
bool follows(Count now, Count before) {
  return now >= before && static_cast<double>(now - before) < 1e12;
}

}  // namespace

enum class Scoreboard::Section : char { held, violated, crashed, inconclusive, tool_error, counter };

/// The arrays of text are not initialised, so their pages cost nothing until they are used.
struct Scoreboard::Shared {
  struct Row {
    std::atomic<std::uint64_t> count;
    std::size_t key_bytes;
    /// The section, a name, a zero byte and a detail.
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

Scoreboard::Scoreboard() {
  void* area = mmap(nullptr, sizeof(Shared) + 2 * kGuardBytes, PROT_NONE,
                    MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (area == MAP_FAILED ||
      mprotect(static_cast<char*>(area) + kGuardBytes, sizeof(Shared), PROT_READ | PROT_WRITE) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot share memory");
  shared_ = new (static_cast<char*>(area) + kGuardBytes) Shared;
  reset_for_new_child();
}

Scoreboard::~Scoreboard() {
  munmap(reinterpret_cast<char*>(shared_) - kGuardBytes, sizeof(Shared) + 2 * kGuardBytes);
}

void Scoreboard::begin_case(std::string_view text) {
  shared_->case_bytes = text.copy(shared_->case_text.data(), shared_->case_text.size());
  shared_->busy_since = targets::own_cpu_seconds();
  shared_->in_flight = true;
  ++shared_->cases_begun;
}

void Scoreboard::note_emphasis(const mutators::Emphasis& emphasis) {
  shared_->emphasis_bytes =
      emphasis.to_text().copy(shared_->emphasis_text.data(), shared_->emphasis_text.size());
}

mutators::Emphasis Scoreboard::emphasis() const {
  return mutators::Emphasis::from_text(
      {shared_->emphasis_text.data(), std::min(shared_->emphasis_bytes, shared_->emphasis_text.size())});
}

Scoreboard::Streaks Scoreboard::end_case(const oracles::Report& report) {
  shared_->in_flight = false;
  shared_->busy_since = targets::own_cpu_seconds();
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
  shared_->target_cpu_seconds += report.target_cpu_seconds;
  shared_->refused += report.refusal ? 1 : 0;
  ++shared_->cases;

  Streaks& streaks = shared_->streaks;
  streaks = decided ? Streaks() : Streaks{streaks.undecided + 1, tool_failed ? streaks.tool_errors + 1 : 0};
  return streaks;
}

void Scoreboard::add(Section section, std::string_view name, std::string_view detail, std::uint64_t count) {
  key_.assign(1, static_cast<char>(section)).append(name).append(1, '\0').append(detail);
  key_.resize(std::min(key_.size(), kMaxKeyBytes));
  // A child starts without the rows that those before it have added.
  const std::size_t used = shared_->row_count;
  for (std::size_t row = rows_.size(); row < used; ++row) rows_.emplace(shared_->rows[row].key_text(), row);

  if (const auto row = rows_.find(key_); row != rows_.end()) {
    shared_->rows[row->second].count += count;
  } else if (section == Section::tool_error && used >= kMaxRowsWithToolErrors && detail != "other") {
    add(section, name, "other", count);
  } else if (used < kMaxRows) {
    Shared::Row& fresh = shared_->rows[used];
    fresh.key_bytes = key_.copy(fresh.key.data(), fresh.key.size());
    fresh.count = count;
    ++shared_->row_count;
  }
}

bool Scoreboard::take_pause_request() { return shared_->pause_requested.exchange(false); }

void Scoreboard::wait_for_resume() { llvm::sys::RetryAfterSignal(-1, sem_wait, &shared_->resumed); }

bool Scoreboard::audit() {
  Counts now{shared_->cases_begun, shared_->cases, shared_->refused, shared_->target_cpu_seconds};
  const std::size_t used = shared_->row_count;
  if (used < audited_keys_.size() || used > kMaxRows || !follows(now.cases_begun, audited_.cases_begun) ||
      !follows(now.cases, audited_.cases) || !follows(now.refused, audited_.refused) ||
      !follows(now.target_cpu_seconds, audited_.target_cpu_seconds))
    return false;
  std::vector<std::string> new_keys;
  for (std::size_t row = 0; row < used; ++row) {
    const std::string_view key = shared_->rows[row].key_text();
    now.rows.push_back(shared_->rows[row].count);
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

corpus::Tally Scoreboard::tally() const {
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
      case Section::counter: tally.counters[name] += count; break;
    }
  }
  return tally;
}

std::uint64_t Scoreboard::cases_begun() const { return shared_->cases_begun; }

std::optional<double> Scoreboard::busy_since() const {
  const double since = shared_->busy_since;
  return since == kNoCase ? std::nullopt : std::optional(since);
}

std::optional<std::string> Scoreboard::take_case_in_flight() {
  if (!shared_->in_flight.exchange(false)) return std::nullopt;
  return std::string(shared_->case_text.data(), std::min(shared_->case_bytes, shared_->case_text.size()));
}

void Scoreboard::reset_for_new_child() {
  if (!audit()) {
    shared_->cases_begun = audited_.cases_begun;
    shared_->cases = audited_.cases;
    shared_->refused = audited_.refused;
    shared_->target_cpu_seconds = audited_.target_cpu_seconds;
    shared_->streaks = {};
    shared_->row_count = audited_keys_.size();
    for (std::size_t row = 0; row < audited_keys_.size(); ++row) {
      Shared::Row& mended = shared_->rows[row];
      mended.key_bytes = audited_keys_[row].copy(mended.key.data(), mended.key.size());
      mended.count = audited_.rows[row];
    }
  }
  sem_init(&shared_->resumed, /*pshared=*/1, 0);
  shared_->pause_requested = false;
  shared_->busy_since = kNoCase;
  shared_->in_flight = false;
}

void Scoreboard::request_pause(bool wanted) { shared_->pause_requested = wanted; }

void Scoreboard::resume() { sem_post(&shared_->resumed); }

}  // namespace emifuzz::fuzzer::campaign
