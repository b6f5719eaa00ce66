#pragma once

#include <string>

#include "targets/postgres/engine.h"

namespace emifuzz::targets::postgres {

/// A database that we create on somebody's server, and drop again. Nothing is written to any other.
class ScratchDatabase final : public Host {
 public:
  explicit ScratchDatabase(std::string dsn);
  ~ScratchDatabase() override;

  Connection connect() override;

  /// Drops the scratch databases of processes that were killed.
  static void drop_abandoned(const std::string& dsn);

 private:
  void claim();

  std::string dsn_;
  /// This session is on the database that the user named, and holds the lock that marks ours as in use.
  Connection lock_holder_;
  std::string name_;
};

}  // namespace emifuzz::targets::postgres
