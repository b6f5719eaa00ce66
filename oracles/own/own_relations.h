#pragma once

#include <memory>
#include <optional>
#include <set>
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

/// The part of a domain that serves specs.
class OwnRelations {
 public:
  /// Throws `targets::Unavailable`, with the line of a mistake in `DomainOptions::spec`.
  OwnRelations(const DomainOptions& options, std::unique_ptr<Runner> runner);

  /// Whether it is a spec, by its name, or an instance of one.
  static bool takes(const Case& source);
  static bool takes(const Failure& failure);

  /// Whether the domain was opened with a spec, of which these then are.
  [[nodiscard]] bool has_spec() const { return campaign_.has_value(); }
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] const Configurations* configurations() const;
  std::string generate(mutators::Random& random);

  /// A spec without an instance is checked on every row of a covering array, and on as many drawn values.
  Report check(const Case& source, const CheckOptions& options);
  Variants variants(const Case& source, std::size_t count, std::uint64_t seed);
  Failure shrink(const Failure& failure, const ShrinkOptions& options);
  static Diagnosis diagnose(const Failure& failure);

 private:
  struct Loaded {
    Spec spec;
    std::string folder;
    mutators::config::Columns columns;
    /// Indexes into the spec's relations.
    std::vector<std::size_t> selected;
    std::optional<Configurations> configurations;
  };

  /// Throws `std::invalid_argument` ("LINE: cause").
  Loaded load(const Case& source, unsigned strength);
  static Spec::Instance draw(const Loaded& loaded, std::size_t relation, std::optional<std::size_t> row,
                             mutators::Random& random);
  void check_instance(const Spec& spec, const Spec::Instance& instance, Effort effort, Report& report,
                      const Failure* earlier = nullptr);

  std::unique_ptr<Runner> runner_;
  std::vector<std::string> wanted_;
  unsigned strength_;
  std::optional<Loaded> campaign_;
  std::size_t generated_ = 0;
  /// Verdicts refer to these.
  std::set<std::string, std::less<>> names_;
};

}  // namespace emifuzz::oracles::own
