#include "targets/postgres/connection.h"

#include <libpq-fe.h>

#include <array>
#include <map>
#include <string_view>

#include "targets/sql/text_results.h"
#include "targets/unavailable.h"

namespace emifuzz::targets::postgres {
namespace {

using sql::Result;
using sql::Status;

/// The fixed OIDs of pg_type.
enum TypeId : std::uint16_t {
  kBool = 16,
  kInt8 = 20,
  kInt2 = 21,
  kInt4 = 23,
  kFloat4 = 700,
  kFloat8 = 701,
  kNumeric = 1700
};

std::map<std::string, std::string> parts_of(const std::string& dsn) {
  // libpq's own message would quote the string.
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
      PQconninfoParse(dsn.c_str(), nullptr), PQconninfoFree);
  if (!options)
    throw Unavailable(
        "--dsn is neither a URI like postgresql://user@host/db nor a list like 'host=h dbname=db'");
  std::map<std::string, std::string> parts;
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option)
    if (option->val != nullptr) parts[option->keyword] = option->val;
  // With a bare @ or / in a password, libpq takes a part of that for the host, the port or the database.
  const bool is_misread =
      (parts["host"] + parts["port"] + parts["dbname"]).find('@', 1) != std::string::npos ||
      parts["port"].find_first_not_of("0123456789,") != std::string::npos;
  if (is_misread)
    throw Unavailable("--dsn has no valid host and port; in a password, write @ as %40 and / as %2F");
  // After an empty value, or a semicolon, the password becomes part of a value that messages quote.
  for (const auto& [name, value] : parts)
    if (name != "password" && value.find("password") != std::string::npos &&
        value.find('=') != std::string::npos)
      throw Unavailable("--dsn has the password within its " + name +
                        "; separate settings by spaces, and write an empty value as ''");
  return parts;
}

sql::Value value_at(const PGresult* part, int column) {
  if (PQgetisnull(part, 0, column) != 0) return {};
  const char* text = PQgetvalue(part, 0, column);
  switch (PQftype(part, column)) {
    case kBool: return std::int64_t{*text == 't' ? 1 : 0};
    case kInt2:
    case kInt4:
    case kInt8:
    case kNumeric: return sql::exact_number(text);
    case kFloat4:
    case kFloat8: return sql::real_number(text);
    default: return text;
  }
}

/// Appendix A of PostgreSQL's manual lists the SQLSTATE codes.
Status status_of(std::string_view state) {
  if (state == "XX000") return Status::internal_error;
  if (state.starts_with("XX")) return Status::corrupt;
  if (state.starts_with("57P") || state.starts_with("08")) return Status::lost;
  if (state == "57014" || state.starts_with("53") || state.starts_with("54")) return Status::gave_up;
  return state.starts_with("42") || state.starts_with("0A") ? Status::rejected : Status::failed;
}

Result error_in(const PGresult* part) {
  const char* state = PQresultErrorField(part, PG_DIAG_SQLSTATE);
  const char* message = PQresultErrorField(part, PG_DIAG_MESSAGE_PRIMARY);
  // Only libpq's own errors have no state.
  if (state == nullptr || message == nullptr) return {Status::crashed, "the server closed the connection"};
  return {status_of(state), message};
}

}  // namespace

std::string place_of(const std::string& dsn) {
  std::map<std::string, std::string> parts = parts_of(dsn);
  const std::string host = parts["host"].empty() ? parts["hostaddr"] : parts["host"];
  return (host.empty() ? "libpq's default host" : host) + (parts["port"].empty() ? "" : ":" + parts["port"]);
}

Connection::Connection(const Address& address) : connection_(nullptr, PQfinish) {
  // Of two values the later counts, and the first dbname may be a whole connection string.
  const std::array<const char*, 6> names = {"connect_timeout", "fallback_application_name", "dbname",
                                            "dbname",          "client_encoding",           nullptr};
  const std::array<const char*, 6> values = {"10",   "emifuzz", address.dsn.c_str(), address.database.c_str(),
                                             "UTF8", nullptr};
  connection_.reset(PQconnectdbParams(names.data(), values.data(), /*expand_dbname=*/1));
  const auto note_termination = [](void* is_terminated, const PGresult* notice) {
    const char* state = PQresultErrorField(notice, PG_DIAG_SQLSTATE);
    if (state != nullptr && status_of(state) == Status::lost) *static_cast<bool*>(is_terminated) = true;
  };
  PQsetNoticeReceiver(connection_.get(), note_termination, is_terminated_.get());
  if (is_open()) return;
  problem_ = PQerrorMessage(connection_.get());
  problem_ = problem_.substr(0, problem_.find('\n'));
  const std::string password = parts_of(address.dsn)["password"];
  for (std::size_t at = 0; !password.empty() && (at = problem_.find(password, at)) != std::string::npos;
       at += 3)
    problem_.replace(at, password.size(), "***");
}

bool Connection::is_open() const { return PQstatus(connection_.get()) == CONNECTION_OK; }

Result Connection::execute(const std::string& statement, std::size_t most_rows) {
  // Unlike PQsendQuery, this takes no second statement.
  if (PQsendQueryParams(connection_.get(), statement.c_str(), 0, nullptr, nullptr, nullptr, nullptr, 0) == 0)
    return {Status::lost, "the session had ended"};
  PQsetSingleRowMode(connection_.get());
  Result result;
  while (const std::unique_ptr<PGresult, decltype(&PQclear)> part{PQgetResult(connection_.get()), PQclear}) {
    const ExecStatusType status = PQresultStatus(part.get());
    if (status == PGRES_FATAL_ERROR && result.status < Status::lost) result = error_in(part.get());
    if (status != PGRES_SINGLE_TUPLE || !result.ok()) continue;
    sql::Row& row = result.rows.emplace_back();
    for (int column = 0; column < PQnfields(part.get()); ++column)
      row.push_back(value_at(part.get(), column));
    if (result.rows.size() > most_rows) result = {Status::gave_up, "too many rows"};
  }
  if (result.status == Status::crashed && *is_terminated_)
    return {Status::lost, "the server ended the session"};
  return result;
}

std::string Connection::ask(const std::string& query) {
  const Result result = execute(query);
  const auto* text = result.rows.empty() ? nullptr : std::get_if<std::string>(&result.rows.front().front());
  return text != nullptr ? *text : "";
}

}  // namespace emifuzz::targets::postgres
