#include <algorithm>

#include <fmt/core.h>

#include "mutators/sql/generate/cases.h"
#include "targets/cpu_time.h"
#include "targets/sqlite/engine.h"
#include "tests/bench/tools.h"

namespace emifuzz::bench {
namespace {

namespace sql = oracles::sql;

class Recorder final : public targets::sql::Engine {
 public:
  explicit Recorder(targets::sql::Engine& engine) : engine_(engine) {}

  std::vector<sql::Result> run(std::span<const std::string> commands,
                               const targets::sql::Limits& limits) override {
    log.insert(log.end(), commands.begin(), commands.end());
    return engine_.run(commands, limits);
  }
  double cpu_seconds() override { return 0; }

  std::vector<std::string> log;

 private:
  targets::sql::Engine& engine_;
};

}  // namespace

Workload::Workload(targets::sql::Engine& engine, std::size_t cases, std::uint64_t seed)
    : dialect_(sql::m::Dialect::probe([&](std::string_view script) {
        return sql::Database(engine, sql::kCampaignLimits).accepts(script);
      })) {
  for (const sql::Relation& relation : sql::relations())
    if (!relation.info.is_opt_in) relations_.push_back(&relation);
  mutators::Random random(seed);
  while (cases_.size() < cases) cases_.push_back({"case", sql::m::generate_case(dialect_, random)});
}

oracles::Report Workload::check(std::size_t index, targets::sql::Engine& engine) const {
  const sql::CheckContext context{.dialect = dialect_,
                                  .relations = relations_,
                                  .depth = oracles::DomainOptions().depth,
                                  .reads_plans = false};
  sql::Database database(engine, sql::kCampaignLimits);
  return sql::Checker(context, database, cases_[index], {oracles::Effort::sample, index})
      .run(sql::m::split(cases_[index].text));
}

void time_bare_engine(const std::string& library) {
  targets::sqlite::Engine engine(targets::sqlite::Library::load(library));
  const Workload workload(engine, 500, 1);
  Recorder recorder(engine);
  std::ptrdiff_t checks = 0;
  for (std::size_t index = 0; index < workload.size(); ++index)
    checks += std::ranges::count(workload.check(index, recorder).verdicts, oracles::Outcome::holds,
                                 &oracles::Verdict::outcome);
  const double before = targets::own_cpu_seconds();
  for (const std::string& command : recorder.log) engine.run({&command, 1}, sql::kCampaignLimits);
  fmt::print("{:.0f}\n", static_cast<double>(checks) / (targets::own_cpu_seconds() - before));
}

}  // namespace emifuzz::bench
