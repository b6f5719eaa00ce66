#pragma once

#include <memory>
#include <string>

#include "targets/sql/engine.h"

struct pg_conn;

namespace emifuzz::targets::postgres {

struct Address {
  /// A connection string or URI of libpq's. It may hold a password, so it goes into no message.
  std::string dsn;
  /// If set, this replaces the database that `dsn` names.
  std::string database;
};

/// Returns "host:port" for messages. Throws `Unavailable` if libpq cannot read `dsn`.
std::string place_of(const std::string& dsn);

/// One session, through libpq.
class Connection {
 public:
  explicit Connection(const Address& address);

  [[nodiscard]] bool is_open() const;
  /// Says why the session is not open, on one line and without any part of the password.
  [[nodiscard]] const std::string& problem() const { return problem_; }

  /// Runs one statement. The status is `crashed` if the session ends without a message, and `lost` if the
  /// server ends it on purpose.
  sql::Result execute(const std::string& statement, std::size_t most_rows = SIZE_MAX);
  /// Returns the first value of a query's result, or nothing unless that is text.
  std::string ask(const std::string& query);

 private:
  /// The warning that another session has crashed sets this flag. libpq keeps its address.
  std::unique_ptr<bool> is_terminated_ = std::make_unique<bool>(false);
  std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;
  std::string problem_;
};

}  // namespace emifuzz::targets::postgres
