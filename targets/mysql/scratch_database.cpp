#include "targets/mysql/scratch_database.h"

#include <random>
#include <stdexcept>
#include <thread>

#include <fmt/format.h>

#include "targets/unavailable.h"

namespace emifuzz::targets::mysql {
namespace {

constexpr int kRecoveryTries = 300;

/// The user's DSN has been tried by now, so a failure is not its fault.
Connection connect_or_fail(const Address& address, int tries) {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
    Connection connection(address);
    if (connection.is_open()) return connection;
    if (--tries == 0) throw std::runtime_error("cannot connect to the server: " + connection.problem());
  }
}

bool lock(const std::string& name, Connection& session) {
  return session.ask(fmt::format("SELECT concat(get_lock('{}', 0))", name)) == "1";
}

void drop_unclaimed(Connection& lock_holder) {
  const sql::Result found = lock_holder.execute(
      "SELECT concat(schema_name) FROM information_schema.schemata WHERE schema_name REGEXP "
      "'^emifuzz_scratch_[0-9a-f]{16}$'");
  for (const sql::Row& row : found.rows) {
    const auto& name = std::get<std::string>(row.front());
    if (!lock(name, lock_holder)) continue;
    lock_holder.execute("DROP DATABASE IF EXISTS " + name);
    lock_holder.execute(fmt::format("DO release_lock('{}')", name));
  }
}

}  // namespace

ScratchDatabase::ScratchDatabase(Address address)
    : address_(std::move(address)), lock_holder_(connect_or_fail(address_, 1)) {
  drop_unclaimed(lock_holder_);
  std::random_device chance;
  name_ = fmt::format("emifuzz_scratch_{:08x}{:08x}", chance(), chance());
  claim();
}

ScratchDatabase::~ScratchDatabase() {
  if (!lock_holder_.execute("DO 1").ok()) lock_holder_ = Connection(address_);
  lock_holder_.execute("DROP DATABASE IF EXISTS " + name_);
}

void ScratchDatabase::claim() {
  // The lock must outlast a night without a statement.
  lock_holder_.execute("SET wait_timeout = 2000000");
  if (!lock(name_, lock_holder_)) throw Unavailable("cannot lock a scratch database");
  if (const sql::Result created = lock_holder_.execute("CREATE DATABASE IF NOT EXISTS " + name_);
      !created.ok())
    throw Unavailable("cannot create a scratch database: " + created.message);
}

Connection ScratchDatabase::connect() {
  // A crash ends every session, and the lock with it.
  if (!lock_holder_.execute("DO 1").ok()) {
    lock_holder_ = connect_or_fail(address_, kRecoveryTries);
    claim();
  }
  return connect_or_fail(address_, kRecoveryTries);
}

void ScratchDatabase::interrupt(unsigned long session) {
  lock_holder_.execute(fmt::format("KILL QUERY {}", session));
}

sql::Result ScratchDatabase::explain(sql::Result seen) {
  // If the other session has survived, somebody has ended only this one.
  if (seen.status == sql::Status::crashed && lock_holder_.execute("DO 1").ok())
    return {sql::Status::lost, "the server ended the session"};
  return seen;
}

void ScratchDatabase::drop_abandoned(const Address& address) {
  if (Connection lock_holder(address); lock_holder.is_open()) drop_unclaimed(lock_holder);
}

}  // namespace emifuzz::targets::mysql
