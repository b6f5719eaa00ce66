#pragma once

#include "targets/postgres/connection.h"

namespace emifuzz::targets::postgres {

/// Provides a database that nobody else uses, for as long as it lives. Its failures are `Unavailable`.
class Host {
 public:
  Host() = default;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host() = default;

  /// An open session. After a crash, this waits for the server to be back.
  virtual Connection connect() = 0;
  /// What is known of why a session has ended, beyond what `seen` says.
  virtual sql::Result explain(sql::Result seen) { return seen; }
  /// What the server has used for us so far, if that can be known.
  virtual double cpu_seconds() { return 0; }
};

}  // namespace emifuzz::targets::postgres
