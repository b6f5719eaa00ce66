#include "mutators/diversity.h"
#include "mutators/sql/generate/cases.h"
#include "oracles/sql/setup.h"

namespace emifuzz::oracles::sql {
namespace {

constexpr int kCandidatesPerCase = 2;

class SqlGenerator final : public CaseGenerator {
 public:
  explicit SqlGenerator(std::shared_ptr<Setup> setup) : setup_(std::move(setup)) {}

  void steer(const Steering& steering) override {
    setup_->context.emphasis = steering.emphasis;
    prefers_distant_ = steering.prefers_distant;
  }

  std::string generate(mutators::Random& random) override {
    const auto draw = [&] {
      return setup_->copy ? mutate("", random)
                          : m::generate_case(setup_->dialect, random, setup_->context.emphasis);
    };
    return prefers_distant_ ? diversity_.choose(kCandidatesPerCase, draw) : draw();
  }

  std::string mutate(std::string_view text, mutators::Random& random) override {
    if (setup_->copy)
      return m::queries_over(setup_->copy->catalog(), setup_->data.samples, text, setup_->dialect, random,
                             setup_->context.emphasis);
    return m::mutate_case(text, setup_->seen_values, setup_->dialect, random, setup_->context.emphasis);
  }

  std::string cross(std::string_view text, std::string_view other, mutators::Random& random) override {
    if (setup_->copy) return mutate(std::string(text).append(other), random);
    return m::cross_cases(text, other, setup_->dialect, random);
  }

 private:
  std::shared_ptr<Setup> setup_;
  bool prefers_distant_ = false;
  mutators::Diversity diversity_;
};

}  // namespace

std::shared_ptr<CaseGenerator> make_generator(std::shared_ptr<Setup> setup) {
  return std::make_shared<SqlGenerator>(std::move(setup));
}

}  // namespace emifuzz::oracles::sql
