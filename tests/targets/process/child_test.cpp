#include "targets/process/child.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/syscall.h>

#include <span>

#include <gtest/gtest.h>

namespace emifuzz::targets::process {
namespace {

struct Table {
  std::string name;
  std::vector<std::vector<std::variant<std::monostate, std::int64_t, double, std::string>>> rows;

  static auto fields(auto& self) { return std::tie(self.name, self.rows); }
  bool operator==(const Table&) const = default;
};

TEST(Child, ExchangesValuesLargerThanItsSocket) {
  Child child([](Channel& channel) {
    while (const auto table = channel.receive<Table>())
      channel.send(std::string_view(table->name), std::span(table->rows));
  });
  const Table table{std::string(5 << 20, 'x'), {{}, {{}, std::int64_t{-1}, 2.5, std::string("a\0b", 3)}}};
  EXPECT_FALSE(child.channel().receive<Table>(/*waits=*/false));
  EXPECT_FALSE(child.channel().is_closed());
  ASSERT_TRUE(child.channel().send(table));
  EXPECT_TRUE(child.channel().receive<Table>() == table);
  child.kill();
  EXPECT_FALSE(child.channel().receive<Table>());
  EXPECT_TRUE(child.channel().is_closed());
  EXPECT_EQ(child.wait().signal, SIGKILL);
  EXPECT_FALSE(child.channel().send(table));
}

TEST(Child, LogsAnExceptionAndInheritsNoDescriptor) {
  const Descriptor ours(open("/dev/null", O_RDONLY));
  const Descriptor high(fcntl(ours.get(), F_DUPFD, 500));
  Child child([&](Channel&) {
    if (fcntl(ours.get(), F_GETFD) < 0 && fcntl(high.get(), F_GETFD) < 0)
      throw std::runtime_error("farewell");
  });
  EXPECT_EQ(child.wait().status, 1);
  EXPECT_EQ(child.log(), "farewell\n");
}

TEST(Child, RunsAProgramAndStopsItWithItsSignal) {
  Child program(
      {.arguments = {"/bin/sh", "-c", "echo $WORD; pwd >&2; exit 3"}, .environment = {"WORD=word"}});
  EXPECT_EQ(program.wait().status, 3);
  EXPECT_EQ(program.log(), "word\n/\n");
  Child server({.arguments = {"/bin/sleep", "1000"}, .stop_signal = SIGTERM});
  EXPECT_FALSE(server.has_exited());
  server.kill();
  EXPECT_EQ(server.wait().signal, SIGTERM);
  Child user({.arguments = {"/usr/bin/id", "-u"}, .is_unprivileged = true});
  EXPECT_TRUE(user.wait().is_clean());
  EXPECT_NE(user.log(), "0\n");
}

TEST(Child, DiesWithItsParent) {
  Child parent([](Channel& channel) {
    const Child grandchild({.arguments = {"/bin/sleep", "1000"}});
    channel.send(grandchild.pid());
    pause();
  });
  const Descriptor grandchild(
      static_cast<int>(syscall(SYS_pidfd_open, parent.channel().receive<pid_t>().value(), 0)));
  pollfd ended{grandchild.get(), POLLIN, 0};
  EXPECT_EQ(poll(&ended, 1, 0), 0);
  parent.kill();
  EXPECT_EQ(poll(&ended, 1, 60'000), 1);
}

TEST(Encoding, NeverReadsPastTheEnd) {
  const std::string junk(20, '\xff');
  std::string_view in = junk;
  EXPECT_EQ(decode<Table>(in).name, junk.substr(sizeof(std::size_t)));
  EXPECT_TRUE(in.empty());
}

}  // namespace
}  // namespace emifuzz::targets::process
