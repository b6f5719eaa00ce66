#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "targets/postgres/host.h"

namespace emifuzz::targets::postgres {

/// A session in a database of its own. The server is another process, so its crash is a result.
class Engine final : public sql::Engine {
 public:
  /// `make_host` is called when the first command comes.
  explicit Engine(std::function<std::unique_ptr<Host>()> make_host) : make_host_(std::move(make_host)) {}

  std::vector<sql::Result> run(std::span<const std::string> commands, const sql::Limits& limits) override;
  double cpu_seconds() override { return host_ ? host_->cpu_seconds() : 0; }

 private:
  sql::Result run_command(const std::string& command, const sql::Limits& limits);
  sql::Result empty_database();
  sql::Result execute(const std::string& statement, const sql::Limits& limits);

  std::function<std::unique_ptr<Host>()> make_host_;
  std::unique_ptr<Host> host_;
  std::optional<Connection> session_;
  /// The session's statement_timeout; 0 if that is not known.
  std::int64_t timeout_milliseconds_ = 0;
  unsigned emptyings_ = 0;
};

}  // namespace emifuzz::targets::postgres
