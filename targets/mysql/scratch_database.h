#pragma once

#include "targets/mysql/engine.h"

namespace emifuzz::targets::mysql {

/// A database that we create on somebody's server, and drop again. Nothing is written to any other.
class ScratchDatabase final : public Host {
 public:
  explicit ScratchDatabase(Address address);
  ~ScratchDatabase() override;

  Connection connect() override;
  [[nodiscard]] std::string database() const override { return name_; }
  void interrupt(unsigned long session) override;
  sql::Result explain(sql::Result seen) override;

  /// Drops the scratch databases of processes that were killed.
  static void drop_abandoned(const Address& address);

 private:
  void claim();

  Address address_;
  /// This session is in no database, and holds the lock that marks ours as in use.
  Connection lock_holder_;
  std::string name_;
};

}  // namespace emifuzz::targets::mysql
