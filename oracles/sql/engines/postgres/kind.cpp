#include <filesystem>

#include <fmt/format.h>

#include "oracles/sql/engine_kind.h"
#include "oracles/sql/engines/postgres/language.h"
#include "oracles/sql/engines/servers.h"
#include "oracles/sql/load/dump.h"
#include "targets/postgres/engine.h"
#include "targets/postgres/private_server.h"
#include "targets/postgres/scratch_database.h"
#include "targets/process/sandbox.h"
#include "targets/unavailable.h"

namespace emifuzz::oracles::sql {
namespace {

namespace pg = targets::postgres;

void drop_abandoned_databases(const DomainOptions& options) {
  if (options.has(Option::Role::server)) pg::ScratchDatabase::drop_abandoned(options.value(kDsnOption));
}

/// Returns "15.3" for "15.3 (Debian 15.3-1)".
std::string first_word(std::string_view text) {
  return std::string(text.substr(0, text.find_first_of(" \n")));
}

Release load_running(const std::string& dsn) {
  const std::string place = pg::place_of(dsn);
  pg::Connection connection({dsn});
  if (!connection.is_open())
    throw targets::Unavailable("cannot connect to PostgreSQL: " + connection.problem());
  return release_on<pg::Engine, pg::ScratchDatabase>(
      {"postgres", first_word(connection.ask("SHOW server_version")), place,
       connection.ask("SELECT version()")},
      "", dsn);
}

Release load(const DomainOptions& options) {
  if (options.has(Option::Role::server)) return load_running(options.value(kDsnOption));
  const std::string bindir = pg::find_bindir(options.release.value_or(""));
  constexpr std::string_view kMark = "(PostgreSQL) ";
  const std::string banner = banner_of({bindir + "/postgres", "--version"});
  const std::size_t mark = banner.find(kMark);
  if (mark == std::string::npos)
    throw targets::Unavailable(fmt::format("{}/postgres --version does not name PostgreSQL", bindir));
  return release_on<pg::Engine, pg::PrivateServer>(
      {"postgres", first_word(banner.substr(mark + kMark.size())), bindir, banner}, bindir + "/postgres",
      bindir);
}

UserData read_pg_dump(const DomainOptions& options, targets::sql::Engine& engine) {
  const std::string path = options.value(kDatabaseOption);
  const std::string bytes = std::filesystem::is_directory(path) ? "" : read_user_file(path);
  if (std::filesystem::is_directory(path) || bytes.starts_with("PGDMP") || bytes.starts_with("toc.dat"))
    throw targets::Unavailable(path + ": is no plain dump; `pg_restore -f dump.sql` makes one of an archive");
  DumpReader reader(options, engine, postgres_kind().traits);
  reader.add_script(path, bytes);
  require_whole_dump(path, bytes, "\n-- PostgreSQL database dump", "\n-- PostgreSQL database dump complete");
  // The queries are in UTF-8, whatever the dump was in.
  if (m::mentions(bytes, "\nSET client_encoding") && !m::mentions(bytes, "\nSET client_encoding = 'UTF8'"))
    reader.add_statement(path, {m::Piece::Type::statement, "RESET client_encoding", 0});
  return std::move(reader).finish();
}

constexpr std::string_view kRunner =
    R"(# It creates and drops a database on the server that PGHOST, PGPORT and PGUSER name.
run() {
  local database=emifuzz_repro_$$ status
  createdb "$database" || return 125
  psql -X -q -A -t -P 'null=(null)' -v VERBOSITY=verbose -d "$database"
  status=$?
  dropdb "$database"
  return "$status"
})";

}  // namespace

const EngineKind& postgres_kind() {
  static const EngineKind kKind = {
      .title = "PostgreSQL",
      .traits = {.language = postgres_language(),
                 .restoration = {.savepoint = "SAVEPOINT emifuzz",
                                 .roll_back_to_savepoint = {"ROLLBACK TO emifuzz", "RELEASE emifuzz"},
                                 .error_ends_transaction = true,
                                 .settings_roll_back = true},
                 .work_limits = kTimedWorkLimits},
      .load = load,
      .remedy = "install postgresql, or name its programs with --bindir or a server with --dsn",
      .shell = {.usage = "createdb repro && psql -X repro < repro.sql",
                .runner = kRunner,
                .echo = "\\echo {}",
                .faults = "ERROR: +XX0|server closed the connection",
                .refusals = "ERROR: "},
      .options = {&kBindirOption, &kDsnOption, &kDatabaseOption, &kKeepGoingOption, &kBaselineOption},
      .clean_up = drop_abandoned_databases,
      .read_user_data = read_pg_dump,
      .release_noun = "server"};
  return kKind;
}

}  // namespace emifuzz::oracles::sql
