#include "targets/duckdb/engine.h"

#include <array>
#include <memory>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "targets/cpu_time.h"
#include "targets/sql/postgres_style_filter.h"
#include "targets/sql/text_results.h"

namespace emifuzz::targets::duckdb {
namespace {

using sql::Result;
using sql::Status;
using Type = Library::Type;

constexpr long kTickMilliseconds = 20;

constexpr std::array<std::pair<const char*, const char*>, 6> kConfiguration = {{
    {"threads", "1"},
    {"memory_limit", "2GB"},
    {"temp_directory", ""},
    {"autoinstall_known_extensions", "false"},
    {"autoload_known_extensions", "false"},
    {"enable_external_access", "false"},
}};

Result error_from(std::string_view message) {
  // The other lines quote the statement, or are a stack trace.
  message = message.substr(0, message.find('\n'));
  const auto is = [&](std::string_view sort) { return message.starts_with(sort); };
  Status status = Status::failed;
  if (is("Parser") || is("Binder") || is("Catalog") || is("Not implemented") || is("Permission"))
    status = Status::rejected;
  if (is("INTERRUPT") || is("Out of Memory")) status = Status::gave_up;
  if (is("INTERNAL") || is("FATAL")) status = Status::internal_error;
  if (message.find("has been invalidated") != std::string_view::npos) status = Status::lost;
  return {status, std::string(message)};
}

sql::Value value_from(const char* text, Type type) {
  if (text == nullptr) return {};
  if (type == Type::boolean) return std::int64_t{*text == 't' ? 1 : 0};
  if (type == Type::float4 || type == Type::float8) return sql::real_number(text);
  const bool is_exact = type <= Type::unsigned_bigint || type == Type::hugeint || type == Type::decimal;
  return is_exact ? sql::exact_number(text) : sql::Value(text);
}

}  // namespace

Engine::Engine(Library library, std::function<void()> on_progress)
    : library_(std::move(library)), on_progress_(std::move(on_progress)) {
  struct sigaction action = {};
  action.sa_sigaction = tick;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(SIGRTMIN, &action, nullptr);
  sigevent event{.sigev_value = {.sival_ptr = this}, .sigev_signo = SIGRTMIN, .sigev_notify = SIGEV_SIGNAL};
  if (timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer_) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make a timer");
}

Engine::~Engine() {
  timer_delete(timer_);
  close();
}

void Engine::tick(int /*signal*/, siginfo_t* info, void* /*context*/) {
  auto& self = *static_cast<Engine*>(info->si_value.sival_ptr);
  // An interrupt only sets a flag. If DuckDB never reads it, the lack of progress counts as a hang.
  if (self.ticks_left_ == 0) return self.library_.interrupt(self.connection_);
  if (self.ticks_left_ > 0) self.ticks_left_ = self.ticks_left_ - 1;
  if (self.on_progress_) self.on_progress_();
}

void Engine::close() {
  library_.disconnect(&connection_);
  library_.close(&database_);
}

Result Engine::reset() {
  const double before = own_cpu_seconds();
  close();
  Library::Handle config = nullptr;
  library_.create_config(&config);
  bool is_open = true;
  for (const auto& [name, value] : kConfiguration)
    is_open &= library_.set_config(config, name, value) == Library::kSuccess;
  is_open = is_open && library_.open_ext(nullptr, &database_, config, nullptr) == Library::kSuccess &&
            library_.connect(database_, &connection_) == Library::kSuccess;
  library_.destroy_config(&config);
  if (!is_open) throw std::runtime_error("DuckDB cannot open a database in memory without external access");
  cpu_seconds_ += own_cpu_seconds() - before;
  return {};
}

std::vector<Result> Engine::execute(std::span<const std::string> statements, const sql::Limits& limits) {
  if (connection_ == nullptr) reset();
  const double before = own_cpu_seconds();
  const timespec period = {0, kTickMilliseconds * 1'000'000};
  const itimerspec ticking = {period, period};
  timer_settime(timer_, 0, &ticking, nullptr);
  std::vector<Result> results;
  for (const std::string& statement : statements) results.push_back(execute_one(statement, limits));
  const itimerspec stopped{};
  timer_settime(timer_, 0, &stopped, nullptr);
  cpu_seconds_ += own_cpu_seconds() - before;
  return results;
}

sql::PlanFeatures Engine::plan_features(const std::string& query, const sql::Limits& limits) {
  return sql::features_of_plan(execute(std::array{"EXPLAIN " + query}, limits).front());
}

Result Engine::execute_one(const std::string& statement, const sql::Limits& limits) {
  if (std::optional<Result> refusal = sql::postgres_style_refusal(statement)) return std::move(*refusal);
  Library::Table table{};
  const auto ticks = static_cast<int>(1 + sql::milliseconds_for(statement, limits) / kTickMilliseconds);
  ticks_left_ = ticks;
  const bool is_done = library_.query(connection_, statement.c_str(), &table) == Library::kSuccess;
  const int ticks_used = ticks - ticks_left_;
  ticks_left_ = -1;
  const char* message = library_.result_error(&table);
  Result result = is_done ? read(table, limits) : error_from(message != nullptr ? message : "");
  library_.destroy_result(&table);
  result.steps = sql::steps_for(ticks_used * kTickMilliseconds);
  return result;
}

Result Engine::read(Library::Table& table, const sql::Limits& limits) const {
  const std::uint64_t height = library_.row_count(&table);
  if (height > limits.rows) return {Status::gave_up, "too many rows"};
  Result result{.rows = std::vector<sql::Row>(height)};
  for (std::uint64_t column = 0; column < library_.column_count(&table); ++column) {
    const Type type = library_.column_type(&table, column);
    if (type < Type::boolean || type > Type::decimal)
      return {Status::failed, "a column of a type that emifuzz cannot read"};
    for (std::uint64_t row = 0; row < height; ++row) {
      const std::unique_ptr<char, decltype(library_.free)> text(library_.value_varchar(&table, column, row),
                                                                library_.free);
      result.rows[row].push_back(value_from(text.get(), type));
    }
  }
  return result;
}

}  // namespace emifuzz::targets::duckdb
