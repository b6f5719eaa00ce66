#include "oracles/sql/engines/servers.h"

#include <stdexcept>

#include <fmt/format.h>

#include "targets/process/sandbox.h"

namespace emifuzz::oracles::sql {

std::string checked_dsn(const std::string& dsn) {
  if (dsn.empty())
    throw std::invalid_argument("--dsn is empty; for the client's defaults, give postgresql:// or mysql://");
  return dsn;
}

std::string banner_of(std::vector<std::string> command) {
  const std::string program = command.front();
  const targets::process::Result run =
      targets::process::Sandbox().run({std::move(command), {.memory_bytes = 0}});
  if (!run.succeeded())
    throw std::runtime_error(fmt::format(
        "{} does not run: {}", program,
        run.err.empty() ? fmt::format("it ends with {}", run.code) : run.err.substr(0, run.err.find('\n'))));
  return run.out.substr(0, run.out.find('\n'));
}

}  // namespace emifuzz::oracles::sql
