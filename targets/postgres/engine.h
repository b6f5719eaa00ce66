#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

#include "targets/postgres/connection.h"

namespace emifuzz::targets::postgres {

/// Provides a database that nobody else uses, for as long as it lives. It throws `Unavailable` if
/// the user has named the wrong server, and else `std::runtime_error`.
class Host {
 public:
  Host() = default;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host() = default;

  /// Opens a session. After a crash, this waits for the server to be back.
  virtual Connection connect() = 0;
  /// Adds to `seen` what the host knows of why the session has ended.
  virtual sql::Result explain(sql::Result seen) { return seen; }
  /// Returns the CPU time of our sessions so far, or 0 if that cannot be known.
  virtual double cpu_seconds() { return 0; }
  /// Has the server's blocks watched, and says whether that has ended the session.
  virtual bool watch(unsigned /*times*/) { return false; }
  virtual std::vector<std::uint32_t> take_blocks() { return {}; }
  /// Says whether the server is ours alone, and our role has no rights beyond its database.
  [[nodiscard]] virtual bool is_private() const { return false; }
};

/// A session in a database of its own. The server is another process, so its crash is a result.
/// A server that lacks a resource or does not answer is the machine's fault, and a `std::runtime_error`.
class Engine final : public sql::Engine {
 public:
  /// `make_host` is called at the first use. The server gets `grace` to answer after a statement's limit.
  explicit Engine(std::function<std::unique_ptr<Host>()> make_host,
                  std::chrono::milliseconds grace = std::chrono::seconds(20))
      : make_host_(std::move(make_host)), grace_(grace) {}

  sql::Result reset() override;
  std::vector<sql::Result> execute(std::span<const std::string> statements,
                                   const sql::Limits& limits) override;
  sql::PlanFeatures plan_features(const std::string& query, const sql::Limits& limits) override;
  double cpu_seconds() override { return host_ ? host_->cpu_seconds() : 0; }
  std::vector<std::uint32_t> take_blocks(unsigned times) override;

 private:
  sql::Result empty_database();
  sql::Result drop_objects();
  /// Throws if the machine has failed the session. The next use then begins with a new host.
  void check_machine();
  sql::Result execute_one(const std::string& statement, const sql::Limits& limits);

  std::function<std::unique_ptr<Host>()> make_host_;
  std::chrono::milliseconds grace_;
  std::unique_ptr<Host> host_;
  std::optional<Connection> session_;
  /// This mirrors the session's statement_timeout, and is 0 if that is not known.
  std::int64_t timeout_milliseconds_ = 0;
  /// Before release 15, the schema public belongs to the superuser, even in a database of our own.
  bool can_drop_schema_ = false;
  /// A statement since the last reset may have created another schema than public.
  bool may_have_schemas_ = false;
  unsigned resets_ = 0;
  unsigned rollbacks_ = 0;
};

}  // namespace emifuzz::targets::postgres
