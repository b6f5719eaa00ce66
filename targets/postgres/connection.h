#pragma once

#include <memory>
#include <string>

#include "targets/sql/engine.h"

struct pg_conn;

namespace emifuzz::targets::postgres {

struct Address {
  /// A connection string or URI of libpq's. It may hold a password, so it goes into no message.
  std::string dsn;
  /// If set, takes the place of the one that `dsn` names.
  std::string database;
};

/// "host:port", for people. Throws `Unavailable` if libpq cannot read `dsn`.
std::string place_of(const std::string& dsn);

/// One session, through libpq.
class Connection {
 public:
  explicit Connection(const Address& address);

  [[nodiscard]] bool is_open() const;
  /// Why it is not open, on one line and without any part of the password.
  [[nodiscard]] const std::string& problem() const { return problem_; }

  /// One statement. It is `Status::crashed` if the session ends without a word, and `Status::lost` if the
  /// server ends it on purpose.
  sql::Result execute(const std::string& statement, std::size_t most_rows = SIZE_MAX);
  /// The first value of a query's result, if that is text.
  std::string ask(const std::string& query);

 private:
  /// Set by the warning that a session gets when another one has crashed. libpq keeps its address.
  std::unique_ptr<bool> is_dismissed_ = std::make_unique<bool>(false);
  std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;
  std::string problem_;
};

}  // namespace emifuzz::targets::postgres
