#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "oracles/c/check/judge.h"

/// Every C case goes through one pipeline: validate, derive, screen, confirm. A driver says how the sides of
/// one kind of case are built and run, and these values pass between the stages.
namespace emifuzz::oracles::c {

/// A `Request` holds what one call of `check` works on.
struct Request {
  const std::string& name;
  const ParsedProject& parsed;
  const CheckOptions& options;
  const std::vector<Words>& flag_sets;

  [[nodiscard]] bool should_stop() const { return options.should_stop && options.should_stop(); }
};

/// A `Batch` holds sides to build under the same flags, by the numbers that the driver gave them this round.
struct Batch {
  /// This is the index of the set of flags that `flags` come from.
  std::size_t set = 0;
  Words flags;
  std::vector<std::size_t> sides;
};

struct Round {
  std::vector<Batch> batches;
  std::size_t variants = 0;
};

/// A `ScreenResult` holds what a quick build and run showed of one side.
struct ScreenResult {
  enum class State : std::uint8_t {
    agrees,
    /// The side may be wrong, which only the judge can say.
    differs,
    /// The side's object code equals that of an earlier side, so it was not run.
    duplicate,
    rejected,
    undecided,
  };

  std::size_t side = 0;
  State state = State::undecided;
  std::string_view relation;
  std::string reason;
  /// This is what a side that differs did. One verdict serves all the flags under which it does the same.
  Behaviour actual;
  /// For a function that differs, this is the index of the call that went wrong.
  std::size_t input = 0;
  /// The side takes this share of its round's time, relative to the other sides.
  std::size_t weight = 1;
  /// This many of the batch's features are known to come from the side.
  std::size_t features = 0;
};

using State = ScreenResult::State;

struct Screening {
  std::vector<ScreenResult> results;
  std::vector<std::uint32_t> features;
  /// This is the last build that the compiler rejected.
  cc::Build rejection;
};

/// A `Mismatch` is a side that differed, and the batches in which it did.
struct Mismatch {
  ScreenResult screened;
  std::vector<const Batch*> batches;
};

class Driver {
 public:
  explicit Driver(const Request& request) : request_(request) {}
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  virtual ~Driver() = default;

  /// Asks the reference whether a verdict can rest on the case.
  virtual std::optional<Refusal> validate(const Executor& executor, Report& report) = 0;
  /// Returns how many variants the case gets unless the user says.
  [[nodiscard]] virtual std::size_t usual_variants() const = 0;
  /// Returns the next sides, up to `most` of them variants. Sources come first; an empty round ends.
  virtual Round derive(const Executor& executor, std::size_t most) = 0;
  /// Several threads may be here at once, each with a batch of its own.
  virtual Screening screen(const Executor& executor, const Batch& batch) = 0;
  /// Sides with the same origin are a source and its variants.
  [[nodiscard]] virtual std::size_t origin_of(std::size_t side) const = 0;
  /// Says where the source of a side comes from. A campaign's whole programs are seeds, or mutants of them.
  [[nodiscard]] virtual CaseKind::Origin provenance_of(std::size_t /*side*/) const {
    return request_.options.is_seed ? CaseKind::Origin::seed : CaseKind::Origin::mutant;
  }
  /// Makes a program that stands alone from a side, and has it judged.
  virtual Confirmation confirm(const Executor& executor, const Mismatch& mismatch) = 0;
  /// Adds to the report what was tested.
  virtual void conclude(Report& report) = 0;

 protected:
  const Request& request_;
  const Project& project_ = request_.parsed.project;
  const bool is_sample_ = request_.options.effort == Effort::sample;
  mutators::Random random_{request_.options.seed};
  /// This counts the calls of `derive`.
  std::size_t rounds_ = 0;
};

/// This driver runs a whole program as it is.
std::unique_ptr<Driver> program_driver(const Request& request);
/// This driver has a harness call the functions of a suite.
std::unique_ptr<Driver> function_driver(const Request& request);
/// This driver takes any file, and counts only the compiler's crashes and hangs.
std::unique_ptr<Driver> compile_driver(const Request& request);

/// Returns the state of a side whose build did not succeed. It keeps a rejection in `screening`.
State state_of_failed(const cc::Build& build, Screening& screening);

/// Takes a case through all the stages, round by round, until it has had its variants or must stop.
Report run_pipeline(const Executor& executor, const Request& request, Driver& driver);

}  // namespace emifuzz::oracles::c
