#include <algorithm>

#include <fmt/format.h>

#include "mutators/sql/generate/cases.h"
#include "oracles/sql/engines/sqlite/traits.h"
#include "targets/cpu_time.h"
#include "targets/sqlite/engine.h"
#include "tests/bench/tools.h"
#include "tests/planted/sqlite/wrapped_engine.h"

namespace emifuzz::bench {
namespace {

namespace sql = oracles::sql;

/// Keeps each call, so that it can be repeated.
class Recorder final : public tests::WrappedEngine {
 public:
  using WrappedEngine::WrappedEngine;

  Result cache_queries(bool is_on) override {
    return log.emplace_back([this, is_on] { return WrappedEngine::cache_queries(is_on); })();
  }

  std::vector<std::function<Result()>> log;

 private:
  Result run_line(const std::string& line, const Limits& limits) override {
    return log.emplace_back([this, line, limits] { return WrappedEngine::run_line(line, limits); })();
  }
};

}  // namespace

Workload::Workload(targets::sql::Engine& engine, std::size_t cases, std::uint64_t seed)
    : dialect_(sql::probe_dialect(engine, sql::sqlite_traits())) {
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
  sql::Database database(engine, sql::kCampaignLimits, sql::sqlite_traits());
  return sql::Checker(context, database, cases_[index], {oracles::Effort::sample, index})
      .run(sql::m::split(cases_[index].text, database.syntax()));
}

void time_bare_engine(const std::string& library) {
  const auto engine = std::make_shared<targets::sqlite::Engine>(targets::sqlite::Library::load(library));
  const Workload workload(*engine, 500, 1);
  Recorder recorder(engine);
  std::ptrdiff_t checks = 0;
  for (std::size_t index = 0; index < workload.size(); ++index)
    checks += std::ranges::count(workload.check(index, recorder).verdicts, oracles::Outcome::holds,
                                 &oracles::Verdict::outcome);
  const double before = targets::own_cpu_seconds();
  for (const auto& call : recorder.log) call();
  fmt::print("{:.0f}\n", static_cast<double>(checks) / (targets::own_cpu_seconds() - before));
}

}  // namespace emifuzz::bench
