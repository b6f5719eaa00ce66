#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "targets/postgres/host.h"
#include "targets/process/sandbox.h"

namespace emifuzz::targets::postgres {

/// The folder of initdb and postgres: `given`, or else the newest that is installed. Throws `Unavailable`.
std::string find_bindir(const std::string& given);

/// A new cluster in a temporary folder, with a server that listens only on a socket in there. Neither
/// outlives this process. Our sessions have no special rights on it.
class PrivateServer final : public Host {
 public:
  explicit PrivateServer(std::string bindir);
  PrivateServer(const PrivateServer&) = delete;
  PrivateServer& operator=(const PrivateServer&) = delete;
  ~PrivateServer() override;

  Connection connect() override;
  sql::Result explain(sql::Result seen) override;
  double cpu_seconds() override;

  /// The superuser is "postgres".
  [[nodiscard]] Address address(const std::string& role) const;

 private:
  [[nodiscard]] pid_t launch(std::vector<std::string> arguments) const;
  void start();
  void stop();

  std::string bindir_;
  process::Sandbox folder_;
  /// Of the cluster's folder. The path of a socket must be short, and through this it is.
  int data_ = -1;
  pid_t server_ = -1;
  pid_t backend_ = -1;
  double earlier_cpu_seconds_ = 0;
  double backend_cpu_seconds_ = 0;
};

}  // namespace emifuzz::targets::postgres
