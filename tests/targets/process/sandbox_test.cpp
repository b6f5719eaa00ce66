#include "targets/process/sandbox.h"

#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include <gtest/gtest.h>

#include "targets/process/words.h"

namespace emifuzz::targets::process {
namespace {

Result shell(Sandbox& sandbox, const std::string& script, Limits limits = {}) {
  return sandbox.run({.arguments = {"/bin/sh", "-c", script}, .limits = limits});
}

template <typename Condition>
bool eventually(Condition condition) {
  for (int tick = 0; tick < 6000 && !condition(); ++tick) usleep(10'000);
  return condition();
}

bool is_gone(int process) {
  std::string line;
  std::getline(std::ifstream("/proc/" + std::to_string(process) + "/stat"), line);
  return line.empty() || line.find(") Z ") != std::string::npos;
}

TEST(Sandbox, PassesInputAndCollectsOutputAndStatus) {
  Sandbox sandbox;
  sandbox.write("in", "hello");
  const Result result =
      sandbox.run({.arguments = {"/bin/sh", "-c", "cat; echo $WORD >&2; echo made > file; exit 3"},
                   .input_file = "in",
                   .environment = {"WORD=world"}});
  EXPECT_EQ(result.ending, Ending::exited);
  EXPECT_EQ(result.code, 3);
  EXPECT_EQ(result.out, "hello");
  EXPECT_EQ(result.err, "world\n");
  EXPECT_EQ(sandbox.read("file"), "made\n");
}

TEST(Sandbox, TellsASignalFromAMissingProgram) {
  Sandbox sandbox;
  const Result killed = shell(sandbox, "kill -s SEGV $$");
  EXPECT_EQ(killed.ending, Ending::signalled);
  EXPECT_EQ(killed.code, SIGSEGV);
  EXPECT_EQ(shell(sandbox, "exit 127").code, 127);
  EXPECT_THROW(sandbox.run({.arguments = {"./nothing"}}), CannotStart);
}

TEST(Sandbox, LimitsCpuTimeAndNotWallTime) {
  Sandbox sandbox;
  const Result spinning = shell(sandbox, "while :; do :; done", {.cpu_seconds = 0.1});
  EXPECT_EQ(spinning.ending, Ending::out_of_time);
  EXPECT_GT(sandbox.cpu_seconds(), 0.05);
  EXPECT_TRUE(shell(sandbox, "sleep 0.4", {.cpu_seconds = 0.2}).succeeded());
  EXPECT_EQ(shell(sandbox, "sleep 1000", {.stall_seconds = 0.2}).ending, Ending::stalled);
}

TEST(Sandbox, LimitsOutputAndMemory) {
  Sandbox sandbox;
  const Result flood = shell(sandbox, "yes", {.output_bytes = 1000});
  EXPECT_EQ(flood.ending, Ending::too_much_output);
  EXPECT_LT(flood.out.size(), 100'000U);
  const std::string hungry = "dd if=/dev/zero of=/dev/null bs=100M count=1";
  EXPECT_TRUE(shell(sandbox, hungry).succeeded());
  EXPECT_FALSE(shell(sandbox, hungry, {.memory_bytes = 50 << 20}).succeeded());
}

TEST(Sandbox, LetsAnEmulatorReserveMoreThanTheLimitOfMemory) {
  Sandbox sandbox;
  sandbox.write("a.c",
                "#include <sys/mman.h>\nint main(void) {\n  return mmap(0, 8L << 30, PROT_NONE, MAP_PRIVATE "
                "| MAP_ANONYMOUS, -1, 0) == MAP_FAILED;\n}\n");
  EXPECT_TRUE(shell(sandbox, "gcc a.c && ./a.out").succeeded());
}

TEST(Sandbox, EndsWhatACommandLeavesRunning) {
  Sandbox sandbox;
  const Result result = shell(sandbox, "sleep 1000 & echo $!");
  ASSERT_TRUE(result.succeeded());
  EXPECT_TRUE(eventually([&] { return is_gone(std::stoi(result.out)); }));
  EXPECT_FALSE(shell(sandbox, "setsid true; exit $?").succeeded());
}

TEST(Sandbox, HasAPrivateFolderForAsLongAsItLives) {
  std::string folder;
  {
    Sandbox sandbox;
    folder = sandbox.folder();
    EXPECT_EQ(std::filesystem::status(folder).permissions(), std::filesystem::perms::owner_all);
    ASSERT_TRUE(shell(sandbox, "mkdir -p a/b && mktemp").out.starts_with(folder));
  }
  EXPECT_FALSE(std::filesystem::exists(folder));
}

TEST(Sandbox, LeavesNothingBehindWhenWeAreKilled) {
  const Sandbox notes;
  const pid_t victim = fork();
  if (victim == 0) {
    Sandbox sandbox;
    shell(sandbox, "sleep 1000 & echo $! $PWD > " + shell_line({notes.folder() + "/note"}) + "; wait");
    _exit(0);
  }
  const bool started = eventually([&] { return notes.read("note").ends_with('\n'); });
  kill(victim, SIGKILL);
  waitpid(victim, nullptr, 0);
  ASSERT_TRUE(started);
  const Words note = split_words(notes.read("note"));
  EXPECT_TRUE(eventually([&] { return is_gone(std::stoi(note[0])); }));
  EXPECT_TRUE(eventually([&] { return !std::filesystem::exists(note[1]); }));
}

TEST(Sandbox, IsNotDisturbedByInterruptedCalls) {
  struct sigaction action{};
  struct sigaction before{};
  action.sa_handler = [](int) {};
  sigaction(SIGALRM, &action, &before);
  const itimerval often{{0, 500}, {0, 500}};
  const itimerval never{};
  setitimer(ITIMER_REAL, &often, nullptr);
  Sandbox sandbox;
  const Result result = shell(sandbox, "echo one; sleep 0.1; echo two");
  setitimer(ITIMER_REAL, &never, nullptr);
  sigaction(SIGALRM, &before, nullptr);
  EXPECT_TRUE(result.succeeded());
  EXPECT_EQ(result.out, "one\ntwo\n");
}

TEST(Sandbox, IsolatesACommandWhereBubblewrapWorks) {
  Sandbox sandbox;
  const Sandbox outside;
  const auto isolated = [&](const std::string& script, Limits limits = {}) {
    return sandbox.run({.arguments = {"/bin/sh", "-c", script}, .limits = limits, .is_isolated = true});
  };
  EXPECT_TRUE(isolated("echo in > own && echo out > /dev/null").succeeded());
  EXPECT_EQ(sandbox.read("own"), "in\n");
  EXPECT_EQ(isolated("kill -s SEGV $$").ending, Ending::signalled);
  EXPECT_EQ(isolated("while :; do :; done", {.cpu_seconds = 0.1}).ending, Ending::out_of_time);
  ASSERT_EQ(sandbox.can_isolate(),
            shell(sandbox, "bwrap --unshare-user --unshare-net --ro-bind / / true").succeeded());
  if (!sandbox.can_isolate()) GTEST_SKIP() << "bubblewrap does not work here";
  EXPECT_FALSE(isolated("echo out > " + shell_line({outside.folder() + "/file"})).succeeded());
  EXPECT_EQ(outside.read("file"), "");
  EXPECT_NE(isolated("readlink /proc/self/ns/net").out, shell(sandbox, "readlink /proc/self/ns/net").out);
  EXPECT_EQ(isolated("grep CapEff /proc/self/status").out, "CapEff:\t0000000000000000\n");
}

TEST(Words, SurviveAShell) {
  Sandbox sandbox;
  const Words words = {"plain", "two words", "it's", "$(false)", "", "a\"b\\"};
  EXPECT_EQ(shell(sandbox, "printf '<%s>' " + shell_line(words)).out,
            "<plain><two words><it's><$(false)><><a\"b\\>");
  EXPECT_EQ(split_words("cc  '-DA=b c' -O2"), (Words{"cc", "-DA=b c", "-O2"}));
}

}  // namespace
}  // namespace emifuzz::targets::process
