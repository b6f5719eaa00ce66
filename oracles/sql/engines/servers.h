#pragma once

#include <memory>
#include <string>
#include <vector>

#include "oracles/sql/engine_kind.h"
#include "targets/sql/server_folder.h"

// What the engines that run as a server share.

namespace emifuzz::oracles::sql {

std::string checked_dsn(const std::string& dsn);

inline constexpr Option kBindirOption{.name = "--bindir",
                                      .value_name = "DIR",
                                      .role = Option::Role::release,
                                      .help = "The folder of the postgres, mysqld or mariadbd under test",
                                      .stored_as = "library",
                                      .normalise = library_path};
inline constexpr Option kDsnOption{.name = "--dsn",
                                   .value_name = "DSN",
                                   .role = Option::Role::server,
                                   .help = "A running server, on which to create a scratch database",
                                   .normalise = checked_dsn};

/// Runs a server's command that prints its version, and returns the first line. Throws `std::runtime_error`.
std::string banner_of(std::vector<std::string> command);

/// Returns a release whose engines each make a `Host` from the arguments. `program` is the server, or empty
/// if that is not ours.
template <typename Engine, typename Host>
Release release_on(TargetInfo info, const std::string& program, auto... arguments) {
  return {
      .info = std::move(info),
      .open_engine =
          [=](bool /*in_process*/) {
            return std::make_unique<Engine>([=] { return std::make_unique<Host>(arguments...); });
          },
      .watched_library = !program.empty() && targets::sql::ServerFolder::can_watch(program) ? program : "",
      .is_server = true};
}

}  // namespace emifuzz::oracles::sql
