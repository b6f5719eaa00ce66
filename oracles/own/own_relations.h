#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "mutators/config/choices.h"
#include "oracles/configurations.h"
#include "oracles/sql/expect/rows.h"
#include "oracles/system.h"

/// The relations that a user declares in a TOML file. A case is that file with an instance at its end.
namespace emifuzz::oracles::own {

using mutators::config::Spec;

/// One instance, with one way to pair its sides.
struct Question {
  const Spec& spec;
  const Spec::Instance& instance;
  sql::Expectation expect;
  /// Their results are taken together.
  std::span<const Spec::Side> follow_ups;
  /// If set, a failure of this relation whose data to start from, as the user's may no longer be at hand.
  const Failure* earlier = nullptr;

  [[nodiscard]] const Spec::Relation& relation() const { return spec.relations[instance.relation]; }
};

struct Answer {
  Outcome outcome = Outcome::holds;
  std::string reason;
  /// The spec is at fault, whatever the values: its SQL is rejected, or its program is missing.
  bool is_mistake = false;
  /// Its kind, its reproducer, and what was expected and seen.
  Failure failure;
  /// Of the source's result, for guidance.
  std::size_t rows = 0;
};

/// Runs the sides on one kind of target.
class Runner {
 public:
  Runner() = default;
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  virtual ~Runner() = default;

  /// As a spec's `target` names it.
  [[nodiscard]] virtual std::string_view name() const = 0;
  /// Checks that the spec suits this target, and gives the values of its columns. Throws
  /// `std::invalid_argument` ("LINE: cause").
  virtual mutators::config::Columns prepare(const Spec& spec) = 0;
  virtual Answer ask(const Question& question) = 0;
};

/// Runs a check, and adds to its report what the target has spent and covered meanwhile.
using Meter = std::function<Report(const std::function<Report()>& check)>;

/// Returns the domain of a user's relations on one target. Throws `targets::Unavailable`, with the line of a
/// mistake in `DomainOptions::spec`.
Domain open_domain(const DomainOptions& options, TargetInfo target, Meter meter,
                   std::unique_ptr<Runner> runner);

/// Returns a domain that gives specs and their instances to `own`, and all other cases to `built_in`.
Domain combine(const Domain& built_in, const Domain& own);

}  // namespace emifuzz::oracles::own
