#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "corpus/tally.h"
#include "mutators/emphasis.h"
#include "oracles/verdict.h"

namespace emifuzz::fuzzer::campaign {

/// The supervisor shares this memory with one child at a time. What the child has put there costs it no
/// system call and survives its crash: the tally, and the case in flight.
///
/// A target that runs in the child may write anywhere, so the supervisor goes by a copy that it has audited.
class SharedState {
 public:
  /// These count the cases in a row of one sort, which tell when going on is of no use.
  struct Streaks {
    unsigned undecided = 0;
    unsigned tool_errors = 0;
  };

  SharedState();
  SharedState(const SharedState&) = delete;
  SharedState& operator=(const SharedState&) = delete;
  ~SharedState();

  // The child calls these.

  void begin_case(std::string_view text);
  /// Keeps the emphasis under which the next cases are checked, for whoever has to check one again.
  void note_emphasis(const mutators::Emphasis& emphasis);
  [[nodiscard]] mutators::Emphasis emphasis() const;
  /// Adds the report to the tally.
  Streaks end_case(const oracles::Report& report);
  /// Returns true once for each `request_pause`.
  bool take_pause_request();
  void wait_for_resume();

  // The supervisor calls these.

  /// Copies the counts. It keeps the last copy and returns false if the memory has been overwritten.
  bool audit();
  /// Returns the tally of the last `audit` that passed, so it never falls.
  [[nodiscard]] corpus::Tally tally() const;
  [[nodiscard]] std::uint64_t cases_begun() const;
  /// Returns the child's own CPU time when it last began or ended a case, if it has.
  [[nodiscard]] std::optional<double> busy_since() const;
  /// Call these two only while no child runs. The second also restores the memory from the copy.
  std::optional<std::string> take_case_in_flight();
  void reset_for_new_child();
  void request_pause(bool wanted);
  void resume();

 private:
  struct Memory;
  enum class Section : char;

  struct Counts {
    std::uint64_t cases_begun = 0;
    std::uint64_t cases = 0;
    std::uint64_t refused = 0;
    double target_cpu_seconds = 0;
    std::vector<std::uint64_t> rows;
  };

  void add(Section section, std::string_view name, std::string_view detail, std::uint64_t count);

  Memory* memory_;
  Counts audited_;
  std::vector<std::string> audited_keys_;
  /// The child finds the row of a key here.
  std::unordered_map<std::string, std::size_t> rows_;
  std::string key_;
};

}  // namespace emifuzz::fuzzer::campaign
