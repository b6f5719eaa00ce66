#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "tests/temporary_folder.h"

namespace emifuzz::tests {

struct Result {
  /// 128 and the signal's number, if one ended it.
  int status = 0;
  std::string out;
  std::string err;

  /// The part of `out` that a jq filter picks, on one line and with strings bare.
  [[nodiscard]] std::string json(const std::string& filter) const;
  [[nodiscard]] double number(const std::string& filter) const { return std::stod(json(filter)); }
};

std::ostream& operator<<(std::ostream& stream, const Result& result);

/// A user at a shell in an empty folder, where `emifuzz` is the given program of the build folder.
class Session : public testing::Test {
 protected:
  explicit Session(const std::string& program);
  /// Checks that no process and no temporary file is left.
  void TearDown() override;

  Result shell(const std::string& command) { return finish(start(command)); }
  Result emifuzz(const std::string& arguments) { return shell("exec emifuzz " + arguments); }
  pid_t start(const std::string& command);
  Result finish(pid_t process);
  /// The processes whose working folder is this session's.
  [[nodiscard]] std::vector<pid_t> processes() const;
  /// False only after so long that even a very busy machine would have got there.
  static bool eventually(const std::function<bool()>& condition);

  TemporaryFolder home;

 private:
  /// What the user does not see: the program's link, temporary files and captured output.
  TemporaryFolder backstage_;
};

}  // namespace emifuzz::tests
