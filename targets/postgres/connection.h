#pragma once

#include <chrono>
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
  /// libpq then takes nothing from variables such as PGSERVICE and PGOPTIONS.
  bool ignores_environment = false;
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
  /// Says how the machine has failed the session, if it has: the server lacks disk or memory, or does not
  /// answer. The session is then closed.
  [[nodiscard]] const std::string& machine_fault() const { return machine_fault_; }
  /// The server may be silent for this long during a statement.
  void set_patience(std::chrono::milliseconds patience) { patience_ = patience; }

  /// Runs one statement. The status is `crashed` if the session ends without a message, and `lost` if the
  /// server ends it on purpose or the machine fails it.
  sql::Result execute(const std::string& statement, std::size_t most_rows = SIZE_MAX);
  /// Returns the first value of a query's result, or nothing unless that is text.
  std::string ask(const std::string& query);

 private:
  /// Returns false if the patience runs out before libpq has the next part of a result.
  bool wait_for_server();
  sql::Result close_for(std::string machine_fault);

  /// The warning that another session has crashed sets this flag. libpq keeps its address.
  std::unique_ptr<bool> is_terminated_ = std::make_unique<bool>(false);
  std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;
  std::string problem_;
  std::string machine_fault_;
  std::chrono::milliseconds patience_ = std::chrono::minutes(2);
};

}  // namespace emifuzz::targets::postgres
