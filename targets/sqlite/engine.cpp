#include "targets/sqlite/engine.h"

#include <stdexcept>
#include <utility>

namespace emifuzz::targets::sqlite {
namespace {

using sql::is_query;
using sql::Result;
using sql::Status;

constexpr int kStepsPerCall = 2000;

bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

}  // namespace

Engine::Engine(Library library, std::function<void()> on_progress)
    : library_(std::move(library)), on_progress_(std::move(on_progress)), database_(nullptr, library_.close) {
  open();
}

void Engine::open() {
  parameters_.clear();
  database_.reset();
  image_ = std::string();
  sqlite3* opened = nullptr;
  const int code = library_.open(":memory:", &opened);
  database_.reset(opened);
  if (code != SQLITE_OK) throw std::runtime_error("SQLite cannot open a database in memory");
  // With these on, SQL could call any address or load any library.
  library_.db_config(opened, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, 0, nullptr);
  library_.db_config(opened, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, nullptr);

  execute("PRAGMA temp_store = MEMORY");
  library_.progress_handler(opened, kStepsPerCall, count_steps, this);
}

Result Engine::load_image(std::string_view bytes) {
  if (library_.deserialize == nullptr)
    return {Status::rejected,
            "this SQLite has no sqlite3_deserialize; give its SQL instead: sqlite3 FILE .dump"};
  open();
  image_ = bytes;
  // These two bytes of the header ask for a write-ahead log, which a database in memory cannot have.
  constexpr std::size_t kFormatVersions = 18;
  if (image_.size() > kFormatVersions + 1) image_[kFormatVersions] = image_[kFormatVersions + 1] = 1;
  const auto size = static_cast<sqlite3_int64>(image_.size());
  const int code =
      library_.deserialize(database_.get(), "main", reinterpret_cast<unsigned char*>(image_.data()), size,
                           size, SQLITE_DESERIALIZE_READONLY);
  return code == SQLITE_OK ? Result() : error(code, Status::rejected);
}

int Engine::count_steps(void* engine) {
  auto& self = *static_cast<Engine*>(engine);
  if (self.on_progress_) self.on_progress_();
  self.steps_ += kStepsPerCall;
  return static_cast<int>(self.steps_ > self.most_steps_);
}

std::vector<Result> Engine::run(std::span<const std::string> commands, const sql::Limits& limits) {
  meter_.start();
  limits_ = limits;
  std::vector<Result> results;
  results.reserve(commands.size());
  for (const std::string& command : commands) {
    steps_ = 0;
    most_steps_ = is_query(command) ? std::min(limits.steps, limits.query_steps) : limits.steps;
    library_.limit(database_.get(), SQLITE_LIMIT_LENGTH, static_cast<int>(limits.value_bytes));
    results.push_back(run_command(command));
    results.back().steps = steps_;
  }
  meter_.stop();
  return results;
}

Result Engine::run_command(const std::string& text) {
  std::string_view command = text;
  if (kept_ && is_query(command)) return execute_kept(text);
  if (!command.starts_with('.')) return execute(command);
  if (consume(command, sql::command::kPlanFeatures)) return plan_features(command);
  kept_.reset();
  if (command == sql::command::kKeepQueries) kept_.emplace();
  if (kept_ || command == sql::command::kDropQueries) return {};

  if (consume(command, sql::command::kLoadImage)) return load_image(command);
  if (consume(command, sql::command::kSetParameter)) return set_parameter(command);
  if (command == sql::command::kOpen) {
    open();
  } else if (command == sql::command::kClearParameters) {
    parameters_.clear();
  } else if (consume(command, sql::command::kOptimizations) && library_.test_control != nullptr) {
    const auto mask = static_cast<unsigned>(std::strtoul(std::string(command).c_str(), nullptr, 0));
    library_.test_control(SQLITE_TESTCTRL_OPTIMIZATIONS, database_.get(), mask);
  } else {
    return {Status::rejected, "not a command that emifuzz knows"};
  }
  return {};
}

Result Engine::error(int code, Status otherwise) const {
  Result result{otherwise, library_.errmsg(database_.get())};
  switch (code) {
    case SQLITE_INTERNAL: result.status = Status::internal_error; break;
    case SQLITE_CORRUPT: result.status = Status::corrupt; break;
    case SQLITE_INTERRUPT:
    case SQLITE_NOMEM:
    case SQLITE_TOOBIG: result.status = Status::gave_up; break;
    case SQLITE_CANTOPEN: result = {Status::rejected, "emifuzz lets no SQL open a file"}; break;
    default: break;
  }
  return result;
}

Result Engine::prepare(std::string_view text, Statement& statement) {
  sqlite3_stmt* prepared = nullptr;
  const int code =
      library_.prepare(database_.get(), text.data(), static_cast<int>(text.size()), &prepared, nullptr);
  statement.reset(prepared);
  return code == SQLITE_OK ? Result() : error(code, Status::rejected);
}

sql::Value Engine::value_at(sqlite3_stmt* statement, int column) const {
  const auto bytes = [&](const void* data) {
    const auto size = static_cast<std::size_t>(library_.column_bytes(statement, column));
    return data == nullptr ? std::string() : std::string(static_cast<const char*>(data), size);
  };
  switch (library_.column_type(statement, column)) {
    case SQLITE_INTEGER: return std::int64_t{library_.column_int64(statement, column)};
    case SQLITE_FLOAT: return library_.column_double(statement, column);
    case SQLITE_TEXT: return bytes(library_.column_text(statement, column));
    case SQLITE_BLOB: return sql::Blob{bytes(library_.column_blob(statement, column))};
    default: return {};
  }
}

Result Engine::execute(std::string_view text) {
  Statement statement(nullptr, library_.finalize);
  Result result = prepare(text, statement);
  if (!statement) return result;
  for (const auto& [name, literal] : parameters_) {
    // The engine reads the literal, so that the value is to the bit what it would be in the statement.
    Statement value(nullptr, library_.finalize);
    if (!prepare("SELECT " + literal, value).ok() || library_.step(value.get()) != SQLITE_ROW)
      return error(SQLITE_ERROR, Status::rejected);
    if (const int index = library_.bind_parameter_index(statement.get(), name.c_str()); index > 0) {
      library_.bind_value(statement.get(), index, library_.column_value(value.get(), 0));
    }
  }
  return read_rows(statement.get());
}

Result Engine::execute_kept(const std::string& query) {
  Statement& statement = kept_->try_emplace(query, nullptr, library_.finalize).first->second;
  if (!statement) {
    if (Result result = prepare(query, statement); !statement) return result;
  }
  Result result = read_rows(statement.get());
  library_.reset(statement.get());
  return result;
}

Result Engine::read_rows(sqlite3_stmt* statement) {
  constexpr std::size_t kUsualRows = 8;
  Result result;
  int code = SQLITE_OK;
  while ((code = library_.step(statement)) == SQLITE_ROW) {
    if (result.rows.size() == limits_.rows) return {Status::gave_up, "too many rows"};
    result.rows.reserve(kUsualRows);
    sql::Row& row = result.rows.emplace_back();
    const int width = library_.column_count(statement);
    row.reserve(static_cast<std::size_t>(width));
    for (int column = 0; column < width; ++column) row.push_back(value_at(statement, column));
  }
  if (code != SQLITE_DONE) return error(code, Status::failed);
  return result;
}

Result Engine::set_parameter(std::string_view name_and_value) {
  const std::size_t opening = name_and_value.find(" \"");
  if (opening == std::string_view::npos || name_and_value.size() < opening + 3 ||
      !name_and_value.ends_with('"')) {
    return {Status::rejected, "expected .parameter set NAME \"LITERAL\""};
  }
  parameters_[std::string(name_and_value.substr(0, opening))] =
      name_and_value.substr(opening + 2, name_and_value.size() - opening - 3);
  return {};
}

/// Every pair of neighbouring opcodes in the query's program.
Result Engine::plan_features(std::string_view query) {
  Statement statement(nullptr, library_.finalize);
  Result result = prepare(std::string("EXPLAIN ").append(query), statement);
  if (!statement) return result;
  sql::Row& features = result.rows.emplace_back();
  std::size_t previous = 0;

  while (library_.step(statement.get()) == SQLITE_ROW) {
    const auto* name = reinterpret_cast<const char*>(library_.column_text(statement.get(), 1));
    const std::size_t opcode = std::hash<std::string_view>()(name == nullptr ? "" : name);
    features.emplace_back(static_cast<std::int64_t>(opcode + 31 * previous));
    previous = opcode;
  }
  return result;
}

}  // namespace emifuzz::targets::sqlite
