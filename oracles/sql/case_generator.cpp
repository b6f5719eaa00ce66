#include <utility>

#include "mutators/diversity.h"
#include "mutators/sql/generate/cases.h"
#include "mutators/sql/scripts/excerpt.h"
#include "oracles/sql/setup.h"

namespace emifuzz::oracles::sql {
namespace {

constexpr int kCandidatesPerCase = 2;
constexpr int kCrossedSeedPercent = 25;

class SqlGenerator final : public CaseGenerator {
 public:
  explicit SqlGenerator(std::shared_ptr<Setup> setup) : setup_(std::move(setup)) {}

  void steer(const Steering& steering) override {
    setup_->context.emphasis = steering.emphasis;
    prefers_distant_ = steering.prefers_distant;
  }

  std::string generate(mutators::Random& random) override {
    setup_->list_forms();
    const auto draw = [&] {
      return setup_->copy ? mutate("", random)
                          : m::generate_case(setup_->dialect, random, setup_->context.emphasis);
    };
    return prefers_distant_ ? diversity_.choose(kCandidatesPerCase, draw) : draw();
  }

  std::string mutate(std::string_view text, mutators::Random& random) override {
    return mutant_of(as_case(text, random), random);
  }

  std::string cross(std::string_view text, std::string_view other, mutators::Random& random) override {
    const std::string host = as_case(text, random);
    const std::string donor = as_case(other, random);
    return setup_->copy ? mutant_of(host + donor, random)
                        : m::cross_cases(host, donor, setup_->dialect, random);
  }

  /// A seed is now and then crossed with the one before it, as it may be too large for the corpus.
  std::string revisit(std::string_view seed, mutators::Random& random) override {
    const std::string other = std::exchange(last_seed_, as_case(seed, random));
    return !other.empty() && random.percent(kCrossedSeedPercent) ? cross(last_seed_, other, random)
                                                                 : mutant_of(last_seed_, random);
  }

 private:
  /// The mutators take a small set-up, and then queries. A user's file may be a test or a dump of any size,
  /// whose tables come and go, so a case is cut out of it.
  std::string as_case(std::string_view text, mutators::Random& random) const {
    const m::Syntax& syntax = setup_->dialect.syntax();
    try {
      const m::ScriptFile file(text, setup_->dialect.language(), m::BadCopy::is_refused);
      return m::is_whole_case(file, syntax) ? file.plain() : m::case_from(file, syntax, random);
    } catch (const std::invalid_argument&) {
      // The check of the file itself has named the damage.
      return "";
    }
  }

  std::string mutant_of(std::string_view text, mutators::Random& random) {
    setup_->list_forms();
    if (setup_->copy)
      return m::queries_over(setup_->copy->catalog(), setup_->data.samples, text, setup_->dialect, random,
                             setup_->context.emphasis);
    return m::mutate_case(text, setup_->seen_values, setup_->dialect, random, setup_->context.emphasis);
  }

  std::shared_ptr<Setup> setup_;
  bool prefers_distant_ = false;
  mutators::Diversity diversity_;
  std::string last_seed_;
};

}  // namespace

std::shared_ptr<CaseGenerator> make_generator(std::shared_ptr<Setup> setup) {
  return std::make_shared<SqlGenerator>(std::move(setup));
}

}  // namespace emifuzz::oracles::sql
