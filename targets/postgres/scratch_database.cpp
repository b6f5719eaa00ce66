#include "targets/postgres/scratch_database.h"

#include <array>
#include <chrono>
#include <random>
#include <stdexcept>
#include <thread>

#include <fmt/format.h>

#include "targets/unavailable.h"

namespace emifuzz::targets::postgres {
namespace {

/// An advisory lock belongs to one database, so the names say whose lock guards them.
constexpr const char* kPrefix =
    "SELECT 'emifuzz_scratch_' || oid || '_' FROM pg_database WHERE datname = current_database()";
constexpr int kRecoveryTries = 300;

/// The private server has these too, so that a finding replays there and reads alike. Only a superuser may
/// set the first.
constexpr std::array kLocaleSettings = {
    "lc_messages = 'C'",      "lc_monetary = 'C'",        "lc_numeric = 'C'", "lc_time = 'C'",
    "DateStyle = 'ISO, MDY'", "IntervalStyle = postgres", "TimeZone = 'GMT'"};

[[noreturn]] void refuse(const Connection& session, const std::string& message) {
  if (!session.machine_fault().empty()) throw std::runtime_error(session.machine_fault());
  throw Unavailable(message);
}

/// The user's DSN has been tried by now, so a failure is not its fault.
Connection connect_or_fail(const Address& address, int tries) {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
    Connection connection(address);
    if (connection.is_open()) return connection;
    if (--tries == 0) throw std::runtime_error("cannot connect to PostgreSQL: " + connection.problem());
  }
}

void drop(const std::string& name, Connection& lock_holder) {
  // A statement of ours may still be running there. FORCE came with release 13.
  if (!lock_holder.execute(fmt::format("DROP DATABASE IF EXISTS {} WITH (FORCE)", name)).ok())
    lock_holder.execute("DROP DATABASE IF EXISTS " + name);
}

void drop_unclaimed(Connection& lock_holder) {
  const std::string prefix = lock_holder.ask(kPrefix);
  if (prefix.empty()) return;
  const sql::Result found = lock_holder.execute(
      fmt::format("SELECT datname::text FROM pg_database WHERE datname ~ '^{}[0-9a-f]{{16}}$' "
                  "AND pg_get_userbyid(datdba) = current_user",
                  prefix));
  for (const sql::Row& row : found.rows) {
    const auto& name = std::get<std::string>(row.front());
    if (lock_holder.ask(fmt::format("SELECT pg_try_advisory_lock(hashtext('{}'))::text", name)) != "true")
      continue;
    drop(name, lock_holder);
    lock_holder.execute(fmt::format("SELECT pg_advisory_unlock(hashtext('{}'))", name));
  }
}

}  // namespace

ScratchDatabase::ScratchDatabase(std::string dsn)
    : dsn_(std::move(dsn)), lock_holder_(connect_or_fail({dsn_}, 1)) {
  drop_unclaimed(lock_holder_);
  std::random_device chance;
  const std::string prefix = lock_holder_.ask(kPrefix);
  if (prefix.empty()) refuse(lock_holder_, "cannot name a scratch database: pg_database cannot be read");
  name_ = fmt::format("{}{:08x}{:08x}", prefix, chance(), chance());
  claim();
}

ScratchDatabase::~ScratchDatabase() {
  if (!lock_holder_.execute("SELECT 1").ok()) lock_holder_ = Connection({dsn_});
  drop(name_, lock_holder_);
}

void ScratchDatabase::claim() {
  const sql::Result locked =
      lock_holder_.execute(fmt::format("SELECT pg_advisory_lock(hashtext('{}'))", name_));
  if (!locked.ok()) refuse(lock_holder_, "cannot lock a scratch database: " + locked.message);
  if (!lock_holder_.ask(fmt::format("SELECT datname::text FROM pg_database WHERE datname = '{}'", name_))
           .empty())
    return;
  // Release 15 brought other providers of locales than libc.
  const bool has_providers = std::atoi(lock_holder_.ask("SHOW server_version_num").c_str()) >= 150000;
  const sql::Result created = lock_holder_.execute(
      fmt::format("CREATE DATABASE {} TEMPLATE template0 ENCODING 'UTF8' LC_COLLATE 'C' LC_CTYPE 'C'{}",
                  name_, has_providers ? " LOCALE_PROVIDER libc" : ""));
  if (!created.ok()) refuse(lock_holder_, "cannot create a scratch database: " + created.message);
  // These settings outrank the role's own, and go with the database.
  for (const char* setting : kLocaleSettings)
    lock_holder_.execute(fmt::format("ALTER ROLE SESSION_USER IN DATABASE {} SET {}", name_, setting));
}

Connection ScratchDatabase::connect() {
  // A crash ends every session, and the lock with it.
  if (!lock_holder_.execute("SELECT 1").ok()) {
    lock_holder_ = connect_or_fail({dsn_}, kRecoveryTries);
    claim();
  }
  for (int tries = kRecoveryTries; tries > 0; --tries) {
    Connection connection = connect_or_fail({dsn_, name_}, kRecoveryTries);
    const std::string reached = connection.ask("SELECT current_database()::text");
    if (reached == name_) return connection;
    if (!connection.machine_fault().empty()) throw std::runtime_error(connection.machine_fault());
    if (connection.is_open()) break;
  }
  // The engine would drop the schema of whichever database this session has reached.
  throw Unavailable(
      "--dsn leads to another database than the scratch one; name the server, and not a pooler");
}

void ScratchDatabase::drop_abandoned(const std::string& dsn) {
  if (Connection lock_holder({dsn}); lock_holder.is_open()) drop_unclaimed(lock_holder);
}

}  // namespace emifuzz::targets::postgres
