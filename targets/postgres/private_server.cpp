#include "targets/postgres/private_server.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <sstream>
#include <system_error>
#include <thread>
#include <utility>

#include <fmt/core.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/Program.h>

#include "targets/process/unprivileged.h"
#include "targets/unavailable.h"

namespace emifuzz::targets::postgres {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLog = "log";
constexpr int kStartTries = 6000;

/// Nothing needs to survive the machine, and nothing may run but our statements. The log is for crashes.
constexpr const char* kSettings = R"(
listen_addresses = ''
unix_socket_directories = '.'
port = 5432
fsync = off
synchronous_commit = off
full_page_writes = off
wal_level = minimal
max_wal_senders = 0
max_wal_size = 64MB
min_wal_size = 32MB
shared_buffers = 32MB
max_connections = 10
dynamic_shared_memory_type = mmap
temp_file_limit = 1GB
autovacuum = off
restart_after_crash = off
log_min_messages = log
log_min_error_statement = panic
log_checkpoints = off
)";

bool has_server(const fs::path& folder) {
  return access((folder / "postgres").c_str(), X_OK) == 0 && access((folder / "initdb").c_str(), X_OK) == 0;
}

int wait_for(pid_t process) {
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, process, &status, 0);
  return status;
}

/// From `mark` to the end of its line; empty if it is not there.
std::string line_from(const std::string& log, std::string_view mark) {
  const std::size_t at = log.find(mark);
  return at == std::string::npos ? "" : log.substr(at, log.find('\n', at) - at);
}

std::string complaint_in(const std::string& log) {
  for (const char* mark : {"FATAL", "error"})
    if (std::string line = line_from(log, mark); !line.empty()) return line;
  return log.substr(0, log.find('\n'));
}

/// The server frees this System V segment only if it is not killed. Marked, it goes with its last user.
void release_segment_on_exit(const std::string& lock_file) {
  constexpr int kLinesBefore = 6;
  std::istringstream lines(lock_file);
  std::string skipped;
  for (int count = 0; count < kLinesBefore; ++count) std::getline(lines, skipped);
  unsigned long key = 0;
  if (int id = 0; lines >> key >> id) shmctl(id, IPC_RMID, nullptr);
}

}  // namespace

std::string find_bindir(const std::string& given) {
  if (!given.empty()) {
    if (!has_server(given)) throw Unavailable(given + " is not a folder with initdb and postgres in it");
    return given;
  }
  // Debian keeps them off the PATH, with a folder for each release.
  std::string newest;
  std::error_code missing;
  for (const fs::directory_entry& release : fs::directory_iterator("/usr/lib/postgresql", missing)) {
    const fs::path folder = release.path() / "bin";
    if (has_server(folder) && strverscmp(folder.c_str(), newest.c_str()) > 0) newest = folder;
  }
  if (!newest.empty()) return newest;
  if (const auto initdb = llvm::sys::findProgramByName("initdb"); initdb)
    if (const fs::path folder = fs::canonical(*initdb).parent_path(); has_server(folder)) return folder;
  throw Unavailable("no PostgreSQL server is installed");
}

PrivateServer::PrivateServer(std::string bindir) : bindir_(std::move(bindir)) {
  const std::string data = folder_.folder() + "/data";
  fs::create_directory(data);
  process::give_to_unprivileged_user(data);
  if (wait_for(launch({"initdb", "--pgdata=data", "--no-sync", "--locale=C", "--encoding=UTF8",
                       "--auth=trust", "--username=postgres"})) != 0)
    throw Unavailable(fmt::format("{}/initdb failed: {}", bindir_, complaint_in(folder_.read(kLog))));
  folder_.write("data/postgresql.conf", kSettings);
  data_ = open(data.c_str(), O_PATH | O_CLOEXEC);
  try {
    start();
  } catch (const Unavailable&) {
    close(data_);
    throw;
  }
  Connection owner(address("postgres"));
  owner.execute("CREATE ROLE emifuzz LOGIN");
  owner.execute("ALTER DATABASE postgres OWNER TO emifuzz");
  owner.execute("ALTER SCHEMA public OWNER TO emifuzz");
}

PrivateServer::~PrivateServer() {
  stop();
  close(data_);
}

Address PrivateServer::address(const std::string& role) const {
  // All that the environment could otherwise redirect is spelled out.
  return {
      fmt::format("host=/proc/{}/fd/{} hostaddr='' port=5432 user={} dbname=postgres options='' "
                  "target_session_attrs=any gssencmode=disable",
                  getpid(), data_, role)};
}

pid_t PrivateServer::launch(std::vector<std::string> arguments) const {
  arguments.front() = fs::absolute(fs::path(bindir_) / arguments.front());
  std::vector<char*> pointers;
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start PostgreSQL");
  if (child > 0) return child;

  // Ctrl-C reaches a whole process group, and must not look like a crash.
  setpgid(0, 0);
  const rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  if (chdir(folder_.folder().c_str()) != 0) _exit(EXIT_FAILURE);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(open(kLog, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, S_IRUSR | S_IWUSR), STDOUT_FILENO);
  dup2(STDOUT_FILENO, STDERR_FILENO);
  close_range(STDERR_FILENO + 1, ~0U, 0);
  // PostgreSQL refuses to run as root. A change of user clears the signal, so that comes second.
  if (process::become_unprivileged() && prctl(PR_SET_PDEATHSIG, SIGQUIT) == 0 && getppid() == parent)
    execv(pointers.front(), pointers.data());
  std::perror("error: cannot start it");
  _exit(EXIT_FAILURE);
}

void PrivateServer::start() {
  server_ = launch({"postgres", "-D", "data"});
  for (int tries = 0; !Connection(address("postgres")).is_open(); ++tries) {
    if (waitpid(server_, nullptr, WNOHANG) == server_) server_ = -1;
    if (server_ < 0 || tries == kStartTries) {
      stop();
      throw Unavailable(
          fmt::format("{}/postgres does not start: {}", bindir_, complaint_in(folder_.read(kLog))));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  release_segment_on_exit(folder_.read("data/postmaster.pid"));
}

void PrivateServer::stop() {
  if (server_ < 0) return;
  kill(server_, SIGQUIT);
  wait_for(std::exchange(server_, -1));
}

Connection PrivateServer::connect() {
  if (server_ < 0) start();
  Connection connection(address("emifuzz"));
  if (!connection.is_open()) {
    stop();
    start();
    connection = Connection(address("emifuzz"));
  }
  if (!connection.is_open())
    throw Unavailable("cannot connect to the private server: " + connection.problem());
  earlier_cpu_seconds_ += std::exchange(backend_cpu_seconds_, 0);
  backend_ = std::atoi(connection.ask("SELECT pg_backend_pid()::text").c_str());
  return connection;
}

sql::Result PrivateServer::explain(sql::Result seen) {
  if (seen.status != sql::Status::crashed) return seen;
  // The server ends by itself, once it has logged what became of the backend.
  for (int tries = 0; tries < kStartTries / 10 && server_ > 0; ++tries) {
    if (waitpid(server_, nullptr, WNOHANG) == server_) server_ = -1;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  stop();
  const std::string log = folder_.read(kLog);
  const std::string assertion = line_from(log, "TRAP: ");
  if (!assertion.empty()) return {seen.status, assertion.substr(0, assertion.find(", PID"))};
  for (const char* mark : {"PANIC: ", "terminated by signal "}) {
    const std::string line = line_from(log, mark);
    if (!line.empty() && line.find("signal 9") == std::string::npos) return {seen.status, line};
  }
  return {sql::Status::lost, "the server was killed"};
}

double PrivateServer::cpu_seconds() {
  clockid_t clock{};
  timespec used{};
  if (backend_ > 0 && clock_getcpuclockid(backend_, &clock) == 0 && clock_gettime(clock, &used) == 0)
    backend_cpu_seconds_ = static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
  return earlier_cpu_seconds_ + backend_cpu_seconds_;
}

}  // namespace emifuzz::targets::postgres
