#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <gmock/gmock.h>

#include "oracles/c/system.h"
#include "targets/process/sandbox.h"
#include "targets/process/words.h"

namespace emifuzz::oracles::c {

inline std::string read_file(const std::string& path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

inline std::vector<std::string> files_in(const std::string& folder) {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) paths.push_back(entry.path());
  std::ranges::sort(paths);
  return paths;
}

inline std::string as_test_name(const testing::TestParamInfo<std::string>& info) {
  std::string name = std::filesystem::path(info.param).stem();
  std::ranges::replace(name, '-', '_');
  return name;
}

inline std::string faulty(const std::string& fault, const std::string& pattern,
                          const std::string& compiler = "gcc") {
  // Double quotes, which both a shell and --cc read alike.
  std::string quoted;
  for (const char letter : pattern)
    quoted += (letter == '\\' || letter == '"' ? "\\" : "") + std::string(1, letter);
  return targets::process::shell_line(
             {std::filesystem::absolute("tests/planted/cc/faulty-cc"), compiler, fault}) +
         " \"" + quoted + "\"";
}

/// Writes a shell script that may be run, and returns its path.
inline std::string write_script(const targets::process::Sandbox& folder, const std::string& body) {
  std::string path = folder.folder() + "/wrapper";
  folder.write("wrapper", "#!/bin/sh\n" + body + "\n");
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  return path;
}

inline Domain open(const std::string& compiler, std::vector<std::string> relations = {},
                   const std::string& level = "-O2") {
  return system().open({.release = compiler, .flag_sets = {{level}}, .relations = std::move(relations)});
}

inline std::ptrdiff_t count(const Report& report, Outcome outcome) {
  return std::ranges::count(report.verdicts, outcome, &Verdict::outcome);
}

/// Every side was compiled and agreed; only a function without defined behaviour may be set aside,
/// or the training of a program that leaves by `_exit`.
inline void expect_all_hold(const Report& report) {
  ASSERT_EQ(report.refusal, std::nullopt);
  EXPECT_GT(count(report, Outcome::holds), 1);
  for (const Verdict& verdict : report.verdicts)
    if (verdict.reason != "the function's behaviour is not defined" &&
        verdict.reason != "training gave no profile")
      EXPECT_EQ(verdict.outcome, Outcome::holds) << verdict.relation << ": " << verdict.reason;
}

inline Case roomy_program() {
  return {"case.c", read_file("tests/oracles/c/cases/room-for-every-mutator.c")};
}

}  // namespace emifuzz::oracles::c
