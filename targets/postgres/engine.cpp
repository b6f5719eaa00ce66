#include "targets/postgres/engine.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <stdexcept>

#include <fmt/format.h>

#include "targets/sql/postgres_style_filter.h"
#include "targets/sql/text_results.h"

namespace emifuzz::targets::postgres {
namespace {

using sql::Result;
using sql::Status;

/// Every table that is dropped leaves dead rows in the catalogs, and every one that is read a cache entry.
constexpr unsigned kResetsPerSession = 100;
/// The server measures its limit by the wall clock, which a busy machine stretches.
constexpr std::int64_t kClockPerCpuTime = 2;

constexpr const char* kOwnsSchema =
    "SELECT pg_has_role(nspowner, 'USAGE')::text FROM pg_namespace WHERE nspname = 'public'";
/// Indexes, statistics and the sequences of columns go with their tables.
constexpr const char* kDropStatements =
    "SELECT format('DROP %s IF EXISTS %s CASCADE', CASE relkind WHEN 'v' THEN 'VIEW' ELSE 'TABLE' END, "
    "oid::regclass) FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p', 'v')";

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
  check_machine();
  // The server may have ended the session while it was idle.
  session_.reset();
  const Result again = empty_database();
  check_machine();
  if (!again.ok()) throw std::runtime_error("cannot empty the scratch database: " + again.message);
  return {};
}

void Engine::check_machine() {
  const std::string fault = session_.value().machine_fault();
  if (fault.empty()) return;
  session_.reset();
  host_.reset();
  throw std::runtime_error(fault);
}

std::vector<Result> Engine::execute(std::span<const std::string> statements, const sql::Limits& limits) {
  if (!session_) reset();
  std::vector<Result> results;
  for (const std::string& statement : statements) {
    results.push_back(execute_one(statement, limits));
    if (session_.value().is_open()) continue;
    check_machine();
    session_.reset();
    results.back() = host_->explain(std::move(results.back()));
    break;
  }
  results.resize(statements.size(), {Status::lost, "the session had ended"});
  return results;
}

Result Engine::empty_database() {
  const bool renews_session = ++resets_ % kResetsPerSession == 0;
  if (!session_ || renews_session) {
    session_ = host_->connect();
    can_drop_schema_ = session_->ask(kOwnsSchema) != "false";
  }
  timeout_milliseconds_ = 0;
  std::vector<const char*> statements = {"ROLLBACK", "DISCARD ALL"};
  if (can_drop_schema_)
    statements.insert(statements.end(), {"DROP SCHEMA IF EXISTS public CASCADE", "CREATE SCHEMA public"});
  statements.push_back("SET search_path = public");
  if (renews_session) statements.push_back("VACUUM");
  for (const char* statement : statements)
    if (Result result = session_->execute(statement); !result.ok()) return result;
  configure(*session_);
  return can_drop_schema_ ? Result() : drop_relations();
}

Result Engine::drop_relations() {
  Connection& session = session_.value();
  const Result drops = session.execute(kDropStatements);
  for (const sql::Row& row : drops.rows)
    if (Result result = session.execute(std::get<std::string>(row.front())); !result.ok()) return result;
  return {drops.status, drops.message};
}

sql::PlanFeatures Engine::plan_features(const std::string& query, const sql::Limits& limits) {
  return sql::features_of_plan(execute(std::array{"EXPLAIN (COSTS OFF) " + query}, limits).front());
}

Result Engine::execute_one(const std::string& statement, const sql::Limits& limits) {
  if (std::optional<Result> refusal = sql::postgres_style_refusal(statement)) return std::move(*refusal);
  Connection& session = session_.value();
  const std::int64_t timeout = kClockPerCpuTime * sql::milliseconds_for(statement, limits);
  session.set_patience(grace_ + std::chrono::milliseconds(std::max(timeout, timeout_milliseconds_)));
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
