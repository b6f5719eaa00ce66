#pragma once

#include <memory>
#include <span>
#include <string>

#include "mutators/config/choices.h"
#include "oracles/configurations.h"
#include "oracles/sql/expect/rows.h"
#include "oracles/system.h"

/// A user declares these relations in a TOML file, the spec. A case is a spec with an instance at its end.
namespace emifuzz::oracles::own {

using mutators::config::Spec;

/// A comparison is one instance, with one way to pair its sides.
struct Comparison {
  const Spec& spec;
  const Spec::Instance& instance;
  sql::Expectation expect;
  /// The results of the follow-ups are taken together.
  std::span<const Spec::Side> follow_ups;
  /// If this failure is set, the sides start from its data, as the user's may no longer be at hand.
  const Failure* earlier = nullptr;

  [[nodiscard]] const Spec::Relation& relation() const { return spec.relations[instance.relation]; }
};

struct ComparisonResult {
  Outcome outcome = Outcome::holds;
  std::string reason;
  /// The spec is at fault, whatever the values: its SQL is rejected, or its program is missing.
  bool is_mistake = false;
  /// The runner fills in the kind, the reproducer, and what was expected and seen.
  Failure failure;
  /// The number of rows in the source's result guides the search.
  std::size_t rows = 0;
};

/// Runs the sides on one kind of target.
struct Runner {
  virtual ~Runner() = default;

  /// Returns the name by which a spec's `target` calls it.
  [[nodiscard]] virtual std::string_view name() const = 0;
  /// Checks that the spec suits this target, and gives the values of its columns. Throws
  /// `std::invalid_argument` ("LINE: cause").
  virtual mutators::config::Columns prepare(const Spec& spec) = 0;
  virtual ComparisonResult compare(const Comparison& comparison) = 0;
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
