#pragma once

#include <optional>
#include <string>

#include "targets/mysql/engine.h"
#include "targets/process/descriptor.h"
#include "targets/sql/server_folder.h"

namespace emifuzz::targets::mysql {

enum class Flavor : std::uint8_t { mysql, mariadb };

/// Tells the two apart by a server's version, or by all that it prints for --version.
Flavor flavor_of(std::string_view version);

/// Returns the path of the server in the folder `bindir` or, if that is empty, of the one that is installed.
/// Throws `Unavailable`.
std::string find_server(const std::string& bindir, Flavor flavor);

/// A new data folder, with a server that listens only on a socket in there. Neither outlives this process.
/// Our sessions have rights on one database alone.
class PrivateServer final : public Host {
 public:
  PrivateServer(std::string program, Flavor flavor);

  Connection connect() override;
  [[nodiscard]] std::string database() const override { return "test"; }
  void interrupt(unsigned long session) override;
  sql::Result explain(sql::Result seen) override;
  double cpu_seconds() override;
  [[nodiscard]] bool is_private() const override { return true; }
  void stop() override;
  bool watch(unsigned times) override;
  std::vector<std::uint32_t> take_blocks() override { return folder_.take_blocks(); }

  /// The administrator is "root". The server runs from the first `connect` on.
  [[nodiscard]] Address address(const std::string& user) const;

 private:
  [[nodiscard]] std::vector<std::string> options_for(const std::string& data) const;
  void start();

  std::string program_;
  Flavor flavor_;
  sql::ServerFolder folder_;
  /// The path of a socket must be short, so it leads through this descriptor of the folder.
  process::Descriptor folder_descriptor_;
  std::optional<process::Child> server_;
  /// This session is open already when a statement must be interrupted.
  std::optional<Connection> administrator_;
  double earlier_cpu_seconds_ = 0;
};

}  // namespace emifuzz::targets::mysql
