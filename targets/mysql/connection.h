#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "targets/mysql/address.h"
#include "targets/sql/engine.h"

struct st_mysql;  // NOLINT(readability-identifier-naming): libmariadb names it.

namespace emifuzz::targets::mysql {

/// One session of MySQL or MariaDB, through libmariadb. The server cannot ask it for a local file.
class Connection {
 public:
  /// This is called now and then while the server works, with the time so far, and whether the rows are too
  /// many already. It returns false to close the session.
  using Watchdog = std::function<bool(std::chrono::milliseconds taken, bool has_too_many_rows)>;

  explicit Connection(const Address& address);

  [[nodiscard]] bool is_open() const { return session_ != nullptr; }
  /// Says why the session could not be opened.
  [[nodiscard]] const std::string& problem() const { return problem_; }
  /// KILL names the session by this number.
  [[nodiscard]] unsigned long id() const;
  [[nodiscard]] bool has_backslash_escapes() const;
  /// Returns how many warnings the last statement has left.
  [[nodiscard]] unsigned warnings() const;

  /// Runs one statement. The status is `crashed` if the session ends without a message, and `lost` if the
  /// server or the watchdog ends it on purpose. By default, the server gets two minutes.
  sql::Result execute(const std::string& statement, std::size_t most_rows = SIZE_MAX,
                      const Watchdog& watchdog = {});
  /// Returns the first value of a query's result, or nothing unless that is text.
  std::string ask(const std::string& query);
  /// Ends the transaction, and drops the session's settings, variables, temporary tables and prepared
  /// statements.
  bool reset();

 private:
  std::unique_ptr<st_mysql, void (*)(st_mysql*)> session_;
  std::string problem_;
};

}  // namespace emifuzz::targets::mysql
