#include "oracles/own/own_relations.h"

#include <algorithm>
#include <bit>
#include <filesystem>
#include <set>
#include <stdexcept>

#include <fmt/format.h>
#include <llvm/Support/DJB.h>

#include "targets/unavailable.h"

namespace emifuzz::oracles::own {
namespace {

namespace config = mutators::config;
using sql::Expectation;

constexpr unsigned kStrengthOfCheck = 2;
constexpr std::size_t kLeastDraws = 20;
constexpr std::string_view kAddsUp = "adds-up-to";

Expectation expectation_of(const Spec::Relation& relation) {
  const std::optional<Expectation> expect =
      relation.expect == kAddsUp ? Expectation::equal : sql::expectation_named(relation.expect);
  if (!expect || expect == Expectation::runs || expect == Expectation::similar_time)
    throw std::invalid_argument(
        fmt::format("{}: '{}' expects '{}', which is none of: equal, same-set, same-order, reversed, subset, "
                    "superset, disjoint, "
                    "adds-up-to, sums-to, count, same-count, count-at-most, close, same-distribution",
                    relation.line, relation.name, relation.expect));
  return *expect;
}

class OwnRelations final : public CaseGenerator,
                           public CaseChecker,
                           public FailureReducer,
                           public FailureDiagnoser {
 public:
  OwnRelations(const DomainOptions& options, Meter meter, std::unique_ptr<Runner> runner)
      : meter_(std::move(meter)),
        runner_(std::move(runner)),
        wanted_(options.relations),
        strength_(options.strength) {
    if (!options.spec) return;
    try {
      campaign_ = read(*options.spec, strength_);
      // A campaign should not start on a relation that can never be checked.
      mutators::Random random(0);
      Report first_checks;
      for (const std::size_t relation : campaign_->selected)
        check_instance(campaign_->spec, draw(*campaign_, relation, std::nullopt, random), Effort::exhaustive,
                       first_checks);
    } catch (const std::invalid_argument& mistake) {
      throw targets::Unavailable(fmt::format("{}:{}", options.spec->name, mistake.what()));
    }
  }

  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> names;
    if (campaign_)
      for (const std::size_t index : campaign_->selected)
        names.push_back(campaign_->spec.relations[index].name);
    return names;
  }

  [[nodiscard]] const Configurations* configurations() const override {
    return campaign_ && campaign_->configurations ? &*campaign_->configurations : nullptr;
  }

  std::string generate(mutators::Random& random) override {
    // Every relation gets a row before the next row has its turn.
    const std::size_t turn = generated_++;
    const std::vector<std::size_t>& selected = campaign_->selected;
    std::optional<std::size_t> row;
    if (configurations() != nullptr) row = turn / selected.size() % configurations()->array().rows.size();
    return campaign_->spec.text_with(draw(*campaign_, selected[turn % selected.size()], row, random));
  }

  Report check(const Case& source, const CheckOptions& options) override {
    return meter_([&] { return check_spec(source, options); });
  }

  Variants variants(const Case& source, std::size_t count, std::uint64_t seed) override try {
    const Loaded loaded = read(source, 0);
    mutators::Random random(seed);
    Variants made;
    for (std::size_t turn = 0; turn < count; ++turn) {
      const std::size_t relation = loaded.selected[turn % loaded.selected.size()];
      made.variants.push_back({loaded.spec.relations[relation].name,
                               loaded.spec.text_with(draw(loaded, relation, std::nullopt, random))});
    }
    return made;
  } catch (const std::invalid_argument& mistake) {
    return {fmt::format("{}:{}", source.name, mistake.what())};
  }

  Failure shrink(const Failure& failure, const ShrinkOptions& options) override {
    const Spec spec = config::parse_spec(failure.source);
    Spec::Instance instance = spec.instance.value();
    instance.row.reset();
    Failure best = failure;
    const auto still_fails = [&](const config::Values& values) {
      Report report;
      check_instance(spec, {instance.relation, values}, Effort::as_written, report, &best);
      const auto found = std::ranges::find(report.failures, best.signature, &Failure::signature);
      if (found == report.failures.end()) return false;
      instance.values = values;
      best = std::move(*found);
      options.on_progress(best);
      return true;
    };
    for (bool has_shrunk = still_fails(config::Values(instance.values)); has_shrunk;) {
      const std::vector<config::Values> candidates = config::plainer_values(spec, instance.values);
      has_shrunk = std::ranges::any_of(candidates, [&](const config::Values& values) {
        return !options.should_stop() && still_fails(values);
      });
    }
    return best;
  }

  Diagnosis diagnose(const Failure& failure) override {
    const bool is_wrong = failure.kind == FailureKind::wrong_result;
    return {.shape = {failure.signature},
            .title = is_wrong ? fmt::format("{} does not hold", failure.relation)
                              : fmt::format("{}: {}", failure.relation, failure.actual)};
  }

 private:
  struct Loaded {
    Spec spec;
    std::string folder;
    mutators::config::Columns columns;
    /// These are indexes into the spec's relations.
    std::vector<std::size_t> selected;
    std::optional<Configurations> configurations;
  };

  /// Throws `std::invalid_argument` ("LINE: cause").
  Loaded read(const Case& source, unsigned strength) {
    Loaded loaded{config::parse_spec(source.text), std::filesystem::absolute(source.name).parent_path()};
    const Spec& spec = loaded.spec;
    if (!spec.target.empty() && spec.target != runner_->name())
      throw std::invalid_argument(fmt::format("1: its target is {}, not {}", spec.target, runner_->name()));
    std::ranges::for_each(spec.relations, expectation_of);
    for (const std::string& name : wanted_)
      if (std::ranges::count(spec.relations, name, &Spec::Relation::name) == 0)
        throw std::invalid_argument(fmt::format("1: it has no relation '{}'", name));
    for (std::size_t index = 0; index < spec.relations.size(); ++index)
      if (wanted_.empty() || std::ranges::count(wanted_, spec.relations[index].name) != 0)
        loaded.selected.push_back(index);
    loaded.columns = runner_->prepare(spec);
    if (strength > 0 && !spec.instance && !spec.variables.empty())
      loaded.configurations.emplace(std::filesystem::path(source.name).filename(), spec.model, strength);
    return loaded;
  }

  static Spec::Instance draw(const Loaded& loaded, std::size_t relation, std::optional<std::size_t> row,
                             mutators::Random& random) {
    std::optional<config::Values> values = config::draw_values(
        loaded.spec, loaded.columns, row ? &loaded.configurations->array().rows[*row] : nullptr, random);
    // A comparison may rule out a whole row.
    if (!values && row) return draw(loaded, relation, std::nullopt, random);
    if (!values)
      throw std::invalid_argument(fmt::format("{}: no values were found that obey all the constraints",
                                              loaded.spec.variables.front().line));
    (*values)[std::string(Spec::kFolder)] = {loaded.folder, /*is_string=*/true};
    return {relation, std::move(*values), row};
  }

  /// A spec without an instance is checked on every row of a covering array, and on as many drawn values.
  Report check_spec(const Case& source, const CheckOptions& options) try {
    Report report;
    if (config::is_instance(source.text)) {
      const Spec spec = config::parse_spec(source.text);
      if (!campaign_ || spec.text != campaign_->spec.text) runner_->prepare(spec);
      check_instance(spec, spec.instance.value(), options.effort, report);
      return report;
    }
    const Loaded loaded = read(source, strength_ > 0 ? strength_ : kStrengthOfCheck);
    const std::size_t rows = loaded.configurations ? loaded.configurations->array().rows.size() : 0;
    const std::size_t draws = loaded.spec.variables.empty() ? 1 : std::max(rows, kLeastDraws);
    mutators::Random random(options.seed);
    for (const std::size_t relation : loaded.selected) {
      const std::size_t failures = report.failures.size();
      const auto goes_on = [&](std::size_t turn) {
        return turn < options.variants.value_or(rows + draws) && report.failures.size() == failures &&
               (turn == 0 || !options.should_stop || !options.should_stop());
      };
      for (std::size_t turn = 0; goes_on(turn); ++turn)
        check_instance(loaded.spec,
                       draw(loaded, relation, turn < rows ? std::optional(turn) : std::nullopt, random),
                       Effort::exhaustive, report);
    }
    return report;
  } catch (const std::invalid_argument& mistake) {
    return {fmt::format("{}:{}", source.name, mistake.what())};
  } catch (const targets::Unavailable& mistake) {
    return {mistake.what()};
  }

  void check_instance(const Spec& spec, const Spec::Instance& instance, Effort effort, Report& report,
                      const Failure* earlier = nullptr) {
    const Spec::Relation& relation = spec.relations[instance.relation];
    const Expectation expect = expectation_of(relation);
    // The report of a replay may outlive us.
    const std::string_view name =
        effort == Effort::as_written ? sql::name_of(expect) : *names_.insert(relation.name).first;
    const std::size_t together =
        relation.expect == kAddsUp || expect == Expectation::sums_to ? relation.follow_ups.size() : 1;
    for (std::size_t first = 0; first < relation.follow_ups.size(); first += together) {
      ComparisonResult result = runner_->compare(
          {spec, instance, expect, std::span(relation.follow_ups).subspan(first, together), earlier});
      if (result.is_mistake && effort == Effort::exhaustive)
        throw std::invalid_argument(fmt::format("{}: '{}': {}", relation.line, relation.name, result.reason));
      report.verdicts.push_back({result.outcome, name, std::move(result.reason)});
      report.features.push_back(llvm::djbHash(relation.name) +
                                static_cast<std::uint32_t>(std::bit_width(result.rows)));
      if (result.outcome != Outcome::violated && result.outcome != Outcome::crashed) continue;
      Failure& failure = result.failure;
      failure.relation = relation.name;
      failure.source = spec.text_with(instance);
      failure.signature = failure.kind == FailureKind::wrong_result
                              ? fmt::format("{} {}", relation.name, first + 1)
                              : relation.name + " " + failure.actual;
      if (std::ranges::count(report.failures, failure.signature, &Failure::signature) == 0)
        report.failures.push_back(std::move(failure));
    }
    if (instance.row && effort == Effort::sample) Configurations::count({*instance.row}, report);
  }

  Meter meter_;
  std::unique_ptr<Runner> runner_;
  std::vector<std::string> wanted_;
  unsigned strength_;
  std::optional<Loaded> campaign_;
  std::size_t generated_ = 0;
  /// Verdicts point into these names.
  std::set<std::string, std::less<>> names_;
};

}  // namespace

Domain open_domain(const DomainOptions& options, TargetInfo target, Meter meter,
                   std::unique_ptr<Runner> runner) {
  const auto own = std::make_shared<OwnRelations>(options, std::move(meter), std::move(runner));
  return {std::move(target), own, own, own, own, own->names()};
}

}  // namespace emifuzz::oracles::own
