#include "targets/postgres/engine.h"

#include <array>
#include <chrono>

#include <fmt/core.h>

#include "targets/sql/postgres_style_filter.h"
#include "targets/sql/text_results.h"
#include "targets/unavailable.h"

namespace emifuzz::targets::postgres {
namespace {

using sql::Result;
using sql::Status;

/// Every table that is dropped leaves dead rows in the catalogs, and every one that is read a cache entry.
constexpr unsigned kResetsPerSession = 100;
/// The server measures its limit by the wall clock, which a busy machine stretches.
constexpr std::int64_t kClockPerCpuTime = 2;

void configure(Connection& session) {
  // A table that was never analysed looks large enough to compile for, which takes far longer than its query.
  session.execute("SET jit = off");
  // Doubles come as text, and some go back as literals.
  session.execute("SET extra_float_digits = 3");
}

}  // namespace

Result Engine::reset() {
  if (!host_) host_ = make_host_();
  if (empty_database().ok()) return {};
  // The server may have ended the session while it was idle.
  session_.reset();
  if (const Result again = empty_database(); !again.ok())
    throw Unavailable("cannot empty the scratch database: " + again.message);
  return {};
}

std::vector<Result> Engine::execute(std::span<const std::string> statements, const sql::Limits& limits) {
  if (!session_) reset();
  std::vector<Result> results;
  for (const std::string& statement : statements) {
    results.push_back(execute_one(statement, limits));
    if (session_.value().is_open()) continue;
    results.back() = host_->explain(std::move(results.back()));
    session_.reset();
    break;
  }
  results.resize(statements.size(), {Status::lost, "the session had ended"});
  return results;
}

Result Engine::empty_database() {
  const bool renews_session = ++resets_ % kResetsPerSession == 0;
  if (!session_ || renews_session) session_ = host_->connect();
  timeout_milliseconds_ = 0;
  for (const char* statement :
       {"ROLLBACK", "DISCARD ALL", "DROP SCHEMA IF EXISTS public CASCADE", "CREATE SCHEMA public",
        "SET search_path = public", renews_session ? "VACUUM" : ""}) {
    if (Result result = session_->execute(statement); !result.ok()) return result;
  }
  configure(*session_);
  return {};
}

sql::PlanFeatures Engine::plan_features(const std::string& query, const sql::Limits& limits) {
  return sql::features_of_plan(execute(std::array{"EXPLAIN (COSTS OFF) " + query}, limits).front());
}

Result Engine::execute_one(const std::string& statement, const sql::Limits& limits) {
  if (std::optional<Result> refusal = sql::postgres_style_refusal(statement)) return std::move(*refusal);
  Connection& session = session_.value();
  const std::int64_t timeout = kClockPerCpuTime * sql::milliseconds_for(statement, limits);
  // A lower limit is only worth a statement of its own if it is much lower.
  if (timeout > timeout_milliseconds_ || 4 * timeout < timeout_milliseconds_) {
    const bool is_set = session.execute(fmt::format("SET statement_timeout = {}", timeout)).ok();
    timeout_milliseconds_ = is_set ? timeout : 0;
  }
  const auto start = std::chrono::steady_clock::now();
  Result result = session.execute(statement, limits.rows);
  const auto taken =
      std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
  result.steps = sql::steps_for(taken.count() / kClockPerCpuTime);
  if (statement.starts_with("ROLLBACK") || statement == "RESET ALL") timeout_milliseconds_ = 0;
  if (statement == "RESET ALL") configure(session);
  return result;
}

}  // namespace emifuzz::targets::postgres
