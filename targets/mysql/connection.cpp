#include "targets/mysql/connection.h"

#include <mariadb/errmsg.h>
#include <mariadb/mysql.h>
#include <mariadb/mysqld_error.h>
#include <poll.h>
#include <sys/socket.h>

#include <cmath>
#include <span>
#include <utility>

#include "targets/sql/text_results.h"

namespace emifuzz::targets::mysql {
namespace {

using sql::Result;
using sql::Status;

/// A plan may compute one number as an integer, a decimal or a double, so numbers go by their value.
sql::Value value_of(std::string_view text, enum_field_types type) {
  if (type == MYSQL_TYPE_FLOAT || type == MYSQL_TYPE_DOUBLE) {
    sql::Value value = sql::real_number(text);
    const double* real = std::get_if<double>(&value);
    return real != nullptr && std::trunc(*real) == *real && std::abs(*real) < 0x1p53
               ? sql::Value(static_cast<std::int64_t>(*real))
               : value;
  }
  const bool is_number = type <= MYSQL_TYPE_LONG || type == MYSQL_TYPE_LONGLONG || type == MYSQL_TYPE_INT24 ||
                         type == MYSQL_TYPE_YEAR || type == MYSQL_TYPE_NEWDECIMAL;
  return is_number ? sql::exact_number(text) : sql::Value(std::string(text));
}

/// The two servers share these numbers.
Status status_of(unsigned error, std::string_view state) {
  constexpr unsigned kKilledInMariadb = 1927;
  switch (error) {
    case CR_SERVER_GONE_ERROR:
    case CR_SERVER_LOST:
    case CR_SERVER_LOST_EXTENDED:
    case CR_SSL_CONNECTION_ERROR: return Status::crashed;
    case ER_SERVER_SHUTDOWN:
    case kKilledInMariadb:
    case ER_NET_PACKET_TOO_LARGE: return Status::lost;
    case ER_QUERY_INTERRUPTED:
    case ER_FILSORT_ABORT:
    case ER_OUT_OF_SORTMEMORY:
    case ER_STACK_OVERRUN_NEED_MORE:
    case ER_LOCK_WAIT_TIMEOUT: return Status::gave_up;
    case ER_INTERNAL_ERROR: return Status::internal_error;
    case ER_NOT_KEYFILE:
    case ER_CRASHED_ON_USAGE:
    case ER_INDEX_CORRUPT: return Status::corrupt;
    case ER_OPERAND_COLUMNS:
    case ER_NON_UNIQ_ERROR:
    case ER_INVALID_GROUP_FUNC_USE:
    case ER_UNKNOWN_SYSTEM_VARIABLE: return Status::rejected;
    default: return state.starts_with("42") || state.starts_with("0A") ? Status::rejected : Status::failed;
  }
}

/// Waits for the socket on behalf of the library's calls that do not block.
class Waiter {
 public:
  Waiter(MYSQL* session, const Connection::Watchdog& watchdog)
      : socket_(mysql_get_socket(session)), watchdog_(watchdog) {}

  /// Takes what a call's start has returned, and continues that call to its end.
  void finish(int wanted, const std::function<int(int ready)>& go_on) {
    constexpr int kTickMilliseconds = 10;
    while (wanted != 0) {
      pollfd socket = {socket_, static_cast<short>((wanted & MYSQL_WAIT_WRITE) != 0 ? POLLOUT : POLLIN), 0};
      if (poll(&socket, 1, kTickMilliseconds) > 0)
        wanted = go_on(wanted & (MYSQL_WAIT_READ | MYSQL_WAIT_WRITE));
      if (wanted != 0) ask_watchdog();
    }
    // A server that sends rows without end never makes us wait.
    ask_watchdog();
  }

  void note_too_many_rows() { has_too_many_rows_ = true; }
  [[nodiscard]] bool has_given_up() const { return has_given_up_; }

 private:
  void ask_watchdog() {
    const auto now = std::chrono::steady_clock::now();
    // A long gap means that we were suspended.
    taken_ += std::min<std::chrono::nanoseconds>(now - std::exchange(last_, now), std::chrono::seconds(1));
    const auto taken = std::chrono::duration_cast<std::chrono::milliseconds>(taken_);
    if (has_given_up_ || (watchdog_ ? watchdog_(taken, has_too_many_rows_) : taken < std::chrono::minutes(2)))
      return;
    // The library then ends its call with an error.
    shutdown(socket_, SHUT_RDWR);
    has_given_up_ = true;
  }

  int socket_;
  const Connection::Watchdog& watchdog_;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
  std::chrono::nanoseconds taken_{0};
  bool has_too_many_rows_ = false;
  bool has_given_up_ = false;
};

/// Reads the rows to their end, and keeps those that `size` has room for.
void read_rows(MYSQL* session, Waiter& waiter, sql::ResultSize& size, Result& result) {
  const std::unique_ptr<MYSQL_RES, decltype(&mysql_free_result)> rows(mysql_use_result(session),
                                                                      mysql_free_result);
  if (!rows) return;
  const std::span fields(mysql_fetch_fields(rows.get()), mysql_num_fields(rows.get()));
  for (MYSQL_ROW cells = nullptr;;) {
    waiter.finish(mysql_fetch_row_start(&cells, rows.get()),
                  [&](int ready) { return mysql_fetch_row_cont(&cells, rows.get(), ready); });
    if (cells == nullptr) return;
    if (!result.ok()) continue;
    const unsigned long* lengths = mysql_fetch_lengths(rows.get());
    sql::Row& row = result.rows.emplace_back();
    for (std::size_t place = 0; place < fields.size(); ++place)
      row.push_back(cells[place] == nullptr ? sql::Value()
                                            : value_of({cells[place], lengths[place]}, fields[place].type));
    if (size.add(row)) continue;
    result = {Status::gave_up, "too large a result"};
    waiter.note_too_many_rows();
  }
}

}  // namespace

Connection::Connection(const Address& address) : session_(mysql_init(nullptr), mysql_close) {
  if (!session_) throw std::bad_alloc();
  const unsigned off = 0;
  const unsigned connect_seconds = 10;
  const unsigned read_seconds = 120;
  mysql_options(session_.get(), MYSQL_OPT_NONBLOCK, nullptr);
  mysql_options(session_.get(), MYSQL_OPT_LOCAL_INFILE, &off);
  mysql_options(session_.get(), MYSQL_OPT_CONNECT_TIMEOUT, &connect_seconds);
  mysql_options(session_.get(), MYSQL_OPT_READ_TIMEOUT, &read_seconds);
  mysql_options(session_.get(), MYSQL_SET_CHARSET_NAME, "utf8mb4");
  const auto unless_empty = [](const std::string& text) { return text.empty() ? nullptr : text.c_str(); };
  if (mysql_real_connect(session_.get(), address.socket.empty() ? unless_empty(address.host) : nullptr,
                         unless_empty(address.user),
                         address.ignores_environment ? "" : unless_empty(address.password), nullptr,
                         address.port, unless_empty(address.socket), 0) != nullptr)
    return;
  problem_ = mysql_error(session_.get());
  session_.reset();
}

unsigned long Connection::id() const { return mysql_thread_id(session_.get()); }

bool Connection::has_backslash_escapes() const {
  return (session_->server_status & SERVER_STATUS_NO_BACKSLASH_ESCAPES) == 0;
}

unsigned Connection::warnings() const { return mysql_warning_count(session_.get()); }

Result Connection::execute(const std::string& statement, std::size_t most_rows, const Watchdog& watchdog) {
  if (!is_open()) return {Status::lost, "the session had ended"};
  MYSQL* session = session_.get();
  Waiter waiter(session, watchdog);
  Result result;
  sql::ResultSize size(most_rows);
  int error = 0;
  waiter.finish(mysql_real_query_start(&error, session, statement.data(), statement.size()),
                [&](int ready) { return mysql_real_query_cont(&error, session, ready); });
  // A procedure may give several results.
  while (error == 0) {
    read_rows(session, waiter, size, result);
    if (mysql_errno(session) != 0 || mysql_more_results(session) == 0) break;
    waiter.finish(mysql_next_result_start(&error, session),
                  [&](int ready) { return mysql_next_result_cont(&error, session, ready); });
  }
  if (mysql_errno(session) != 0)
    result = {status_of(mysql_errno(session), mysql_sqlstate(session)), mysql_error(session)};
  if (result.status == Status::crashed) result.message = "the server closed the connection";
  if (waiter.has_given_up()) result = {Status::lost, "the server does not answer"};
  if (result.engine_died()) session_.reset();
  return result;
}

std::string Connection::ask(const std::string& query) {
  const Result result = execute(query);
  const auto* text = result.rows.empty() ? nullptr : std::get_if<std::string>(&result.rows.front().front());
  return text != nullptr ? *text : "";
}

bool Connection::reset() { return is_open() && mysql_reset_connection(session_.get()) == 0; }

}  // namespace emifuzz::targets::mysql
