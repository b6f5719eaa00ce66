#include "tests/fuzzer/session.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "fuzzer/report/words.h"

namespace emifuzz::tests {

namespace fs = std::filesystem;
using fuzzer::report::shell_word;

std::string Result::json(const std::string& filter) const {
  TemporaryFolder folder;
  const std::string command =
      fmt::format("jq -cj {} <{} >{}", shell_word(filter), shell_word(folder.write("in", out).native()),
                  shell_word((folder / "out").native()));
  EXPECT_EQ(std::system(command.c_str()), 0) << *this;
  return corpus::read_file(folder / "out");
}

std::ostream& operator<<(std::ostream& stream, const Result& result) {
  return stream << "exit status " << result.status << "\n--- out\n"
                << result.out << "--- err\n"
                << result.err;
}

Session::Session(const std::string& program) {
  fs::create_symlink(fs::absolute(EMIFUZZ_BUILD_DIR) / program, backstage_ / "emifuzz");
  fs::create_directory(backstage_ / "tmp");
  backstage_.write("state/emifuzz/key", std::string(64, '0'));
}

void Session::TearDown() {
  EXPECT_TRUE(eventually([&] { return processes().empty(); }));
  for (const pid_t process : processes()) kill(process, SIGKILL);
  EXPECT_THAT(corpus::list_folder(backstage_ / "tmp"), testing::IsEmpty());
}

pid_t Session::start(const std::string& command) {
  const std::string script = fmt::format(
      "cd {0}; PATH={1}:$PATH; export TMPDIR={1}/tmp XDG_STATE_HOME={1}/state; exec >{1}/$$.out "
      "2>{1}/$$.err\n{2}",
      shell_word(home.path().native()), shell_word(backstage_.path().native()), command);
  const pid_t process = fork();
  if (process == 0) {
    execlp("bash", "bash", "-c", script.c_str(), nullptr);
    _exit(127);
  }
  return process;
}

Result Session::finish(pid_t process) {
  int status = 0;
  waitpid(process, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          corpus::read_file(backstage_ / fmt::format("{}.out", process)),
          corpus::read_file(backstage_ / fmt::format("{}.err", process))};
}

std::vector<pid_t> Session::processes() const {
  std::vector<pid_t> found;
  for (const corpus::Path& entry : corpus::list_folder("/proc")) {
    std::error_code ignored;
    const pid_t process = std::atoi(entry.filename().c_str());
    if (process > 0 && fs::equivalent(entry / "cwd", home.path(), ignored)) found.push_back(process);
  }
  return found;
}

bool Session::eventually(const std::function<bool()>& condition) {
  for (int tries = 0; tries < 2000; ++tries) {
    if (condition()) return true;
    usleep(20'000);
  }
  return false;
}

}  // namespace emifuzz::tests
