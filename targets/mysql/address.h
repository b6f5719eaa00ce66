#pragma once

#include <string>

namespace emifuzz::targets::mysql {

/// Says where a server is, and who we are there. With neither host nor socket, the client library's default
/// socket is used.
struct Address {
  std::string host;
  unsigned port = 0;
  std::string socket;
  std::string user;
  /// The password goes into no message. If it is empty, the client library takes MYSQL_PWD.
  std::string password;
  /// A private server has no password, whatever the environment says.
  bool ignores_environment = false;

  /// Reads `mysql://user:password@host:port/database?socket=PATH`, of which every part may be left out. The
  /// database is never used. Throws `Unavailable`.
  static Address from_dsn(const std::string& dsn);
  /// Returns the socket, or "host:port", for messages.
  [[nodiscard]] std::string place() const;
};

}  // namespace emifuzz::targets::mysql
