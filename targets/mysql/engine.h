#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

#include "targets/mysql/connection.h"
#include "targets/mysql/statement_filter.h"

namespace emifuzz::targets::mysql {

/// Provides the name of a database that nobody else uses, for as long as it lives. It throws `Unavailable` if
/// the user has named the wrong server, and else `std::runtime_error`.
class Host {
 public:
  Host() = default;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host() = default;

  /// Opens a session. After a crash, this waits for the server to be back.
  virtual Connection connect() = 0;
  [[nodiscard]] virtual std::string database() const = 0;
  /// Has the server end the statement that this session is running.
  virtual void interrupt(unsigned long session) = 0;
  /// Adds to `seen` what the host knows of why the session has ended.
  virtual sql::Result explain(sql::Result seen) { return seen; }
  /// Returns the CPU time of the server so far, or 0 if that cannot be known.
  virtual double cpu_seconds() { return 0; }
  /// Says whether the server is ours alone, and our account has no rights beyond its database.
  [[nodiscard]] virtual bool is_private() const { return false; }
  /// Ends a private server, so that the next session starts another.
  virtual void stop() {}
  /// Has the server's blocks watched, and says whether that has ended the session.
  virtual bool watch(unsigned /*times*/) { return false; }
  virtual std::vector<std::uint32_t> take_blocks() { return {}; }
};

/// A session of MySQL or MariaDB in a database of its own, with the server's default settings. The server is
/// another process, so its crash is a result. A server that lacks a resource, or neither answers nor works,
/// is the machine's fault, and a `std::runtime_error`.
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
  sql::Result execute_one(const std::string& statement, const sql::Limits& limits);
  /// Runs a statement, and has the server interrupt it at its limit.
  sql::Result execute_in_time(const std::string& statement, const sql::Limits& limits);
  /// The next use begins with a new host.
  [[noreturn]] void blame_machine(const std::string& cause);

  std::function<std::unique_ptr<Host>()> make_host_;
  std::chrono::milliseconds grace_;
  std::unique_ptr<Host> host_;
  std::optional<Connection> session_;
  Surroundings surroundings_;
};

}  // namespace emifuzz::targets::mysql
