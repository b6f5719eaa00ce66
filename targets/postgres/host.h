#pragma once

#include "targets/postgres/connection.h"

namespace emifuzz::targets::postgres {

/// Provides a database that nobody else uses, for as long as it lives. It throws `Unavailable`.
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
};

}  // namespace emifuzz::targets::postgres
