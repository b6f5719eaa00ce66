#include "targets/postgres/connection.h"

#include <libpq-fe.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <map>
#include <string_view>

#include <fmt/format.h>
#include <llvm/Support/SaveAndRestore.h>

#include "targets/sql/server_folder.h"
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
  // A parameter without a value is a violation of the protocol.
  if (state == "08P01") return Status::rejected;
  if (state.starts_with("57P") || state.starts_with("08")) return Status::lost;
  if (state == "57014" || state.starts_with("53") || state.starts_with("54")) return Status::gave_up;
  return state.starts_with("42") || state.starts_with("0A") ? Status::rejected : Status::failed;
}

Result error_in(const PGresult* part) {
  const char* state = PQresultErrorField(part, PG_DIAG_SQLSTATE);
  const char* message = PQresultErrorField(part, PG_DIAG_MESSAGE_PRIMARY);
  // Only libpq's own errors have no state.
  if (state == nullptr || message == nullptr) return {Status::crashed, "the server closed the connection"};
  // An error that was given no state gets that of an internal one. If it has a hint, it was written for
  // users.
  const Status status = status_of(state);
  const bool is_for_users =
      status == Status::internal_error && PQresultErrorField(part, PG_DIAG_MESSAGE_HINT) != nullptr;
  return {is_for_users ? Status::failed : status, message};
}

bool is_machine_fault(const PGresult* part) {
  const char* state = PQresultErrorField(part, PG_DIAG_SQLSTATE);
  const char* message = PQresultErrorField(part, PG_DIAG_MESSAGE_PRIMARY);
  if (state == nullptr || message == nullptr)
    return std::string_view(PQresultErrorMessage(part)).starts_with("out of memory");
  const std::string_view code = state;
  // Of class 53, insufficient resources, only 53400 is a limit that a setting makes.
  if (code.starts_with("53")) return code != "53400";
  // A file error without a state of its own, such as a full quota, has that of an internal error.
  return code == "58030" || ((code == "XX000" || code == "42501") && sql::names_lack_of_resources(message));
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
  {
    // No value of a parameter turns PGSERVICE or PGTZ off, and each release of libpq reads more variables.
    std::array<char*, 1> nothing = {nullptr};
    const llvm::SaveAndRestore hidden(environ, address.ignores_environment ? nothing.data() : environ);
    connection_.reset(PQconnectdbParams(names.data(), values.data(), /*expand_dbname=*/1));
  }
  PQsetnonblocking(connection_.get(), 1);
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

bool Connection::wait_for_server() {
  constexpr std::chrono::milliseconds kTick(100);
  // The wait is counted in ticks, so that time for which we were suspended does not count.
  for (std::chrono::milliseconds waited(0); waited < patience_;) {
    const bool has_unsent = PQflush(connection_.get()) == 1;
    if (PQisBusy(connection_.get()) == 0) return true;
    pollfd socket = {PQsocket(connection_.get()), static_cast<short>(has_unsent ? POLLIN | POLLOUT : POLLIN),
                     0};
    const int ready = poll(&socket, 1, kTick.count());
    if (ready == 0) waited += kTick;
    // A broken connection is the next part of the result.
    if (!is_open() || (ready > 0 && PQconsumeInput(connection_.get()) == 0)) return true;
  }
  return false;
}

Result Connection::close_for(std::string machine_fault) {
  connection_.reset();
  machine_fault_ = std::move(machine_fault);
  return {Status::lost, machine_fault_};
}

Result Connection::execute(const std::string& statement, std::size_t most_rows) {
  // Unlike PQsendQuery, this takes no second statement.
  if (PQsendQueryParams(connection_.get(), statement.c_str(), 0, nullptr, nullptr, nullptr, nullptr, 0) == 0)
    return {Status::lost, "the session had ended"};
  PQsetSingleRowMode(connection_.get());
  Result result;
  sql::ResultSize size(most_rows);
  while (true) {
    if (!wait_for_server())
      return close_for(
          fmt::format("PostgreSQL has not answered for {:g} s; its backend is stopped, stuck or out of reach",
                      std::chrono::duration<double>(patience_).count()));
    const std::unique_ptr<PGresult, decltype(&PQclear)> part(PQgetResult(connection_.get()), PQclear);
    if (!part) break;
    const ExecStatusType status = PQresultStatus(part.get());
    if (status == PGRES_FATAL_ERROR && is_machine_fault(part.get())) {
      const char* message = PQresultErrorField(part.get(), PG_DIAG_MESSAGE_PRIMARY);
      return close_for(
          fmt::format("PostgreSQL lacks a resource: {}", message != nullptr ? message : "out of memory"));
    }
    if (status == PGRES_FATAL_ERROR && result.status < Status::lost) result = error_in(part.get());
    if (status != PGRES_SINGLE_TUPLE || !result.ok()) continue;
    sql::Row& row = result.rows.emplace_back();
    for (int column = 0; column < PQnfields(part.get()); ++column)
      row.push_back(value_at(part.get(), column));
    if (!size.add(row)) result = {Status::gave_up, "too large a result"};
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
