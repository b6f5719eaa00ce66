#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "oracles/c/check/judge.h"

/// Every C case goes through one pipeline: validate, derive, screen, confirm. A driver says how the sides of
/// one kind of case are built and run, and these values pass between the stages.
namespace emifuzz::oracles::c {

/// What one call of `check` works on.
struct Request {
  const std::string& name;
  const ParsedProject& parsed;
  const CheckOptions& options;
  const std::vector<Words>& flag_sets;

  [[nodiscard]] bool should_stop() const { return options.should_stop && options.should_stop(); }
};

/// Sides to build under the same flags. They go by the numbers that the driver gave them in this round.
struct Batch {
  /// The index of the set of flags that `flags` come from.
  std::size_t set = 0;
  Words flags;
  std::vector<std::size_t> sides;
};

struct Round {
  std::vector<Batch> batches;
  /// How many of its sides are variants.
  std::size_t variants = 0;
};

/// What a quick build and run showed of one side.
struct Screened {
  enum class State : std::uint8_t {
    agrees,
    /// It may be wrong, which only the judge can say.
    differs,
    /// Its object code equals that of an earlier side, so it was not run.
    duplicate,
    rejected,
    undecided,
  };

  std::size_t side = 0;
  State state = State::undecided;
  std::string_view relation;
  /// For `undecided`.
  std::string reason;
  /// For `differs`: what it did. One verdict serves all the flags under which a side does the same.
  Behaviour actual;
  /// For `differs` in a function: the call that went wrong.
  std::size_t input = 0;
};

struct Screening {
  std::vector<Screened> results;
  std::vector<std::uint32_t> features;
  /// The last build that the compiler rejected.
  cc::Build rejection;
};

/// A side that differed, and the batches in which it did.
struct Mismatch {
  Screened screened;
  std::vector<const Batch*> batches;
};

class Driver {
 public:
  Driver() = default;
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  virtual ~Driver() = default;

  /// Asks the reference whether a verdict can rest on the case.
  virtual std::optional<Refusal> validate(const Workbench& bench, Report& report) = 0;
  /// How many variants the case gets unless the user says.
  [[nodiscard]] virtual std::size_t usual_variants() const = 0;
  /// The next sides, with up to `most` variants among them. The first round has the sources, and an empty one
  /// ends the check.
  virtual Round derive(const Workbench& bench, std::size_t most) = 0;
  /// Several threads may be here at once, each with a batch of its own.
  virtual Screening screen(const Workbench& bench, const Batch& batch) = 0;
  /// Sides with the same origin are a source and its variants.
  [[nodiscard]] virtual std::size_t origin_of(std::size_t side) const = 0;
  /// Makes a program that stands alone of a side, and has it judged.
  virtual Judgement confirm(const Workbench& bench, const Mismatch& mismatch) = 0;
  /// Adds to the report what was tested.
  virtual void conclude(Report& report) = 0;
};

/// For a whole program, which is run as it is.
std::unique_ptr<Driver> program_driver(const Request& request);
/// For a suite, whose functions a harness calls.
std::unique_ptr<Driver> function_driver(const Request& request);
/// For any file, of which only the compiler's crashes and hangs count.
std::unique_ptr<Driver> compile_driver(const Request& request);

/// The object code that has been built of each source under each set of flags. Threads may share it.
class SeenCode {
 public:
  /// False if it was there already.
  bool add(const Words& flags, std::size_t source, std::uint64_t code) {
    const std::scoped_lock lock(mutex_);
    return codes_.emplace(key_of("", flags), source, code).second;
  }

 private:
  std::mutex mutex_;
  std::set<std::tuple<std::uint64_t, std::size_t, std::uint64_t>> codes_;
};

/// The state of a side whose build did not succeed. It keeps a rejection in `screening`.
Screened::State state_of_failed(const cc::Build& build, Screening& screening);

}  // namespace emifuzz::oracles::c
