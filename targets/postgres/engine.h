#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "targets/postgres/host.h"

namespace emifuzz::targets::postgres {

/// A session in a database of its own. The server is another process, so its crash is a result.
class Engine final : public sql::Engine {
 public:
  /// `make_host` is called at the first use.
  explicit Engine(std::function<std::unique_ptr<Host>()> make_host) : make_host_(std::move(make_host)) {}

  sql::Result reset() override;
  std::vector<sql::Result> execute(std::span<const std::string> statements,
                                   const sql::Limits& limits) override;
  sql::PlanFeatures plan_features(const std::string& query, const sql::Limits& limits) override;
  double cpu_seconds() override { return host_ ? host_->cpu_seconds() : 0; }

 private:
  sql::Result empty_database();
  sql::Result execute_one(const std::string& statement, const sql::Limits& limits);

  std::function<std::unique_ptr<Host>()> make_host_;
  std::unique_ptr<Host> host_;
  std::optional<Connection> session_;
  /// This mirrors the session's statement_timeout, and is 0 if that is not known.
  std::int64_t timeout_milliseconds_ = 0;
  unsigned resets_ = 0;
};

}  // namespace emifuzz::targets::postgres
