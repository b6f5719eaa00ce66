#include "oracles/own/own_relations.h"

namespace emifuzz::oracles::own {
namespace {

using mutators::config::is_instance;

class Dispatcher final : public CaseChecker, public FailureReducer, public FailureDiagnoser {
 public:
  Dispatcher(Domain built_in, Domain own) : built_in_(std::move(built_in)), own_(std::move(own)) {}

  Case load(const Case& file) override { return domain_of(file).checker->load(file); }
  Report check(const Case& source, const CheckOptions& options) override {
    return domain_of(source).checker->check(source, options);
  }
  Variants variants(const Case& source, std::size_t count, std::uint64_t seed) override {
    return domain_of(source).checker->variants(source, count, seed);
  }
  std::string coverage() override { return built_in_.checker->coverage(); }
  std::string watched_file() override { return built_in_.checker->watched_file(); }
  [[nodiscard]] const Configurations* configurations() const override {
    return (own_.own_relations.empty() ? built_in_ : own_).checker->configurations();
  }

  Failure shrink(const Failure& failure, const ShrinkOptions& options) override {
    return domain_of({"", failure.source}).reducer->shrink(failure, options);
  }
  Diagnosis diagnose(const Failure& failure) override {
    return domain_of({"", failure.source}).diagnoser->diagnose(failure);
  }
  std::vector<Suspect> suspects(const Failure& reduced, const Failure& first) override {
    return built_in_.diagnoser->suspects(reduced, first);
  }
  std::string binary() override { return built_in_.diagnoser->binary(); }
  std::vector<WeightedBlock> blocks(const Failure& reduced) override {
    return domain_of({"", reduced.source}).diagnoser->blocks(reduced);
  }
  std::optional<std::size_t> first_alike(const Failure& failure, std::span<const Clues> causes) override {
    return domain_of({"", failure.source}).diagnoser->first_alike(failure, causes);
  }

 private:
  [[nodiscard]] const Domain& domain_of(const Case& source) const {
    return is_spec_name(source.name) || is_instance(source.text) ? own_ : built_in_;
  }

  Domain built_in_;
  Domain own_;
};

}  // namespace

Domain combine(const Domain& built_in, const Domain& own) {
  const auto both = std::make_shared<Dispatcher>(built_in, own);
  return {built_in.target,  (own.own_relations.empty() ? built_in : own).generator, both, both, both,
          own.own_relations};
}

}  // namespace emifuzz::oracles::own
