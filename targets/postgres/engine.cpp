#include "targets/postgres/engine.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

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
/// Experiments that are rolled back leave dead rows in a database that is never reset, such as a user's.
constexpr unsigned kRollbacksPerVacuum = 200;

/// The query lists all that is left besides an empty schema public. Indexes and statistics go with their
/// tables.
constexpr const char* kDropStatements = R"sql(
  SELECT format('DROP SCHEMA %I CASCADE', nspname) FROM pg_namespace
   WHERE oid >= 16384 AND nspname <> 'public' AND nspname NOT LIKE 'pg\_%'
  UNION ALL SELECT format('DROP %s IF EXISTS %s CASCADE', type, identity)
    FROM pg_depend, pg_identify_object(classid, objid, 0)
   WHERE refclassid = 'pg_namespace'::regclass AND refobjid = 'public'::regnamespace
     AND type IN ('table', 'view', 'materialized view', 'sequence', 'type', 'collation', 'aggregate', 'operator',
                  'text search configuration', 'text search dictionary'))sql";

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

std::vector<std::uint32_t> Engine::take_blocks(unsigned times) {
  if (!host_) host_ = make_host_();
  if (host_->watch(times)) session_.reset();
  return host_->take_blocks();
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
  rollbacks_ = 0;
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
  return !can_drop_schema_ || std::exchange(may_have_schemas_, false) ? drop_objects() : Result();
}

Result Engine::drop_objects() {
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
  if (std::optional<Result> refusal = sql::postgres_style_refusal(
          statement, host_->is_private() ? sql::Code::allowed : sql::Code::refused))
    return std::move(*refusal);
  const llvm::StringRef text = statement;
  may_have_schemas_ |= text.contains_insensitive("schema");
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
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  result.steps = sql::steps_for(taken.count() / kClockPerCpuTime);
  const bool resets_all = text.starts_with_insensitive("RESET") && text.ends_with_insensitive(" ALL");
  if (resets_all || text.starts_with_insensitive("ROLLBACK") || text.starts_with_insensitive("ABORT"))
    timeout_milliseconds_ = 0;
  if (resets_all) configure(session);
  if (statement == "ROLLBACK" && ++rollbacks_ % kRollbacksPerVacuum == 0) {
    session.execute("SET statement_timeout = 0");
    session.execute("VACUUM");
  }
  return result;
}

}  // namespace emifuzz::targets::postgres
