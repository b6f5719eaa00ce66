// Whole campaigns on the toy system.

#include <unistd.h>

#include <algorithm>
#include <csignal>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "corpus/campaign_folder.h"
#include "fuzzer/triage/overview.h"
#include "mutators/random.h"
#include "tests/fuzzer/session.h"

namespace emifuzz::tests {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Campaign : public Session {
 protected:
  Campaign() : Session("tests/emifuzz_toy") {}

  Result run(const std::string& options) { return emifuzz("run toy --jobs 1 --seed 1 --json " + options); }
  [[nodiscard]] bool has_groups() const {
    return corpus::is_campaign(out) && !fuzzer::triage::survey(out).groups.empty();
  }

  /// Spoils each change to the disk in turn, in a small campaign of its own, and resumes that.
  void survive_each_fault(const std::string& fault, int status) {
    home.write("bad.toy", "1 13");
    const std::string command = "emifuzz run toy --jobs 1 --seed 1 --lib 1.0:wrong --corpus bad.toy --runs 2";
    const corpus::Path library = std::filesystem::absolute(EMIFUZZ_BUILD_DIR) / "tests/libfaulty_disk.so";
    std::filesystem::create_symlink(library, home / "disk.so");
    int change = 1;
    for (;; ++change) {
      std::filesystem::remove_all(out);
      // A run that is killed before its first write cannot have recorded its temporary folder.
      const Result spoiled = shell(
          fmt::format("TMPDIR=. LD_PRELOAD=./disk.so FAULT={} FAULT_AT={} exec {}", fault, change, command));
      if (spoiled.err.find("fault injected") == std::string::npos) break;
      ASSERT_EQ(spoiled.status, status) << spoiled;
      if (corpus::is_campaign(out))
        ASSERT_THAT(fuzzer::triage::survey(out).errors, testing::IsEmpty()) << spoiled;
      if (spoiled.err.find("new group") != std::string::npos) ASSERT_TRUE(has_groups()) << spoiled;
      const Result resumed = shell(command + "; find emifuzz-out -name '.unfinished*' >&2");
      ASSERT_TRUE(has_groups()) << spoiled << resumed;
      ASSERT_THAT(resumed.err, testing::Not(ContainsRegex("emifuzz: |unfinished"))) << spoiled;
    }
    EXPECT_GT(change, 50);
  }

  const corpus::Path out = home / "emifuzz-out";
};

TEST_F(Campaign, OnACorrectTargetFindsNothingAndCountsEverything) {
  const Result result = emifuzz("run toy --runs 301 --jobs 2");
  EXPECT_EQ(result.status, 0) << result;
  const Result status = emifuzz("status --json");
  EXPECT_EQ(status.json("[.cases, .inconclusive, .findings, .groups, .restarts, .running]"),
            "[301,301,0,0,0,false]");
  EXPECT_EQ(status.json(".checks"), status.json(".counters.numbers"));
  EXPECT_EQ(status.json(".relations.negate.inconclusive_reasons"), R"({"overflow":301})");
  EXPECT_GT(status.number(".cpu_seconds"), 0);
  EXPECT_EQ(status.number(".corpus"), corpus::list_folder(out / "corpus").size());
  EXPECT_THAT(emifuzz("status").out, ContainsRegex("idle .*never ran"));
}

TEST_F(Campaign, MutatesItsCorpusUnlessBlindAndNeverCutsACaseShort) {
  const auto most_numbers = [&](const std::string& options) {
    std::filesystem::remove_all(out);
    EXPECT_EQ(run("--runs 300 " + options).number(".cases"), 300);
    std::ptrdiff_t most = 0;
    for (const corpus::Path& path : corpus::list_folder(out / "corpus")) {
      const std::string text = corpus::read_file(path);
      EXPECT_TRUE(text.ends_with('\n') && text.size() <= 64) << text;
      most = std::max(most, std::ranges::count(text, '\n'));
    }
    return most;
  };
  EXPECT_EQ(most_numbers("--search blind"), 8);  // The generator makes no more than that.
  EXPECT_GT(most_numbers(""), 8);
  EXPECT_GT(most_numbers("--search feedback,crossover,uniform"), 8);
}

TEST_F(Campaign, MakesHalfAsManyMutantsWithThePartFresh) {
  const auto numbers_checked = [&](const std::string& search) {
    std::filesystem::remove_all(out);
    return static_cast<double>(run("--runs 800 --search " + search).number(".counters.numbers"));
  };
  // A mutant has more numbers than a fresh case, so the surplus over blind search counts the mutants.
  const double blind = numbers_checked("blind");
  EXPECT_NEAR((numbers_checked("feedback,fresh") - blind) / (numbers_checked("feedback") - blind), 0.5, 0.2);
}

TEST_F(Campaign, GroupsManyFailuresIntoTheirBugsAndPrintsCommandsThatReplayThem) {
  const Result result = run("--lib 1.0:wrong,raw --runs 1000 --out 'my, out'");
  EXPECT_EQ(result.status, 1) << result;
  EXPECT_EQ(result.json("[.group_list[].blame] | sort"), R"(["number 13","number 77"])");
  EXPECT_GT(result.number(".failures"), 20);
  EXPECT_EQ(result.number(".findings"), corpus::list_folder(home / "my, out/findings").size());
  EXPECT_LE(result.number(".findings"), 6);
  EXPECT_EQ(result.json("[.group_list[].findings[] | .reduction.cpu_seconds > 0 and .cpu_seconds > 0] | all"),
            "true");
  EXPECT_THAT(result.err, HasSubstr("new group"));
  EXPECT_EQ(shell(result.json(".group_list[0].replay")).status, 1);
}

TEST_F(Campaign, ASeedRepeatsItEvenThroughCrashes) {
  const std::string figures = "[.checks, .failures, .restarts, .features]";
  const std::string first = run("--lib 1.0:wrong,crash --runs 500 --out a").json(figures);
  EXPECT_EQ(run("--lib 1.0:wrong,crash --runs 500 --out b").json(figures), first);
  EXPECT_EQ(shell("diff -r a/corpus b/corpus").status, 0);
  EXPECT_NE(emifuzz("run toy --json --jobs 1 --seed 2 --lib 1.0:wrong,crash --runs 500").json(figures),
            first);
}

TEST_F(Campaign, ResumesWithNewCasesAndDoesNotCheckItsCorpusAgain) {
  const Result first = run("--runs 30");
  const Result second = run("--runs 30");
  EXPECT_THAT(second.err, HasSubstr("resuming"));
  EXPECT_EQ(second.number(".cases"), 60);
  EXPECT_GT(second.number(".features"), first.number(".features") + 30);
}

TEST_F(Campaign, MeasuresItsCorpusAgainIfTheFeaturesAreLost) {
  const Result first = run("--runs 30");
  std::filesystem::remove_all(out / "features");
  EXPECT_EQ(run("--runs " + first.json(".corpus")).json(".features"), first.json(".features"));
}

TEST_F(Campaign, ACrashAndAHangAreFindingsAndEveryCaseIsCountedOnce) {
  home.write("seeds/crash.toy", "1 66");
  home.write("seeds/deeper/hang.toy", "2 99");
  const Result result = run("--lib 1.0:crash,hang --corpus seeds --runs 40");
  EXPECT_EQ(result.status, 1) << result;
  EXPECT_EQ(result.json("[.group_list[].kind] | sort"), R"(["crash","hang"])");
  EXPECT_EQ(result.json("[.cases, .flaky, .tool_errors]"), "[40,0,0]");
  EXPECT_GE(result.number(".restarts"), 2);
}

TEST_F(Campaign, ACorpusEntryThatCrashesCausesOneRestart) {
  run("--lib 1.0:crash --runs 1");
  home.write(out / "corpus" / corpus::digest("66"), "66");
  EXPECT_EQ(run("--lib 1.0:crash --runs 3").json(".restarts"), "1");
  EXPECT_EQ(run("--lib 1.0:crash --runs 3").json(".restarts"), "1");
}

TEST_F(Campaign, WhatDoesNotFailAgainIsKeptApart) {
  home.write("seeds/once.toy", "42");
  home.write("seeds/flaky.toy", "55");
  const Result result = run("--lib 1.0:once,flaky --corpus seeds --runs 2");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.json("[.flaky, .groups, .findings]"), "[2,0,0]");
  EXPECT_EQ(shell("cat emifuzz-out/flaky/*/repro.toy | tr -d '\\n' | grep -c 42").out, "1\n");
  EXPECT_THAT(emifuzz("findings --all").out, ContainsRegex("crash +0 of 1"));
  EXPECT_THAT(shell("cat emifuzz-out/flaky/*/finding.json").out,
              ContainsRegex("the worker ended: SIGSEGV in .*Toy::check"));
}

TEST_F(Campaign, ItsOwnCrashIsNoFinding) {
  home.write("bad.toy", "88");
  const Result result = run("--lib 1.0:assert --corpus bad.toy --runs 3");
  EXPECT_EQ(result.json("[.flaky, .findings, .pending, .tool_errors]"), "[0,0,0,1]");
  EXPECT_THAT(result.err, HasSubstr("emifuzz died in a check: SIGABRT"));
  EXPECT_EQ(shell("cat emifuzz-out/tool-errors/*").out, "88");
}

TEST_F(Campaign, NamesAnUnusableSeedOnceInEachRunAndGoesOn) {
  home.write("seeds/bad.toy", "words");
  const Result result = run("--corpus seeds --runs 5");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("seed not used: seeds/bad.toy:1: not a list"));
  EXPECT_EQ(result.json(".refused"), "1");
  // The next run may have the option that the seed lacked.
  EXPECT_EQ(run("--corpus seeds --runs 5").json(".refused"), "2");
}

TEST_F(Campaign, NeverPassesForCleanWithoutDecidingAnything) {
  const Result undecided = run("--lib 1.0:undecided --out a");
  EXPECT_EQ(undecided.status, 2);
  EXPECT_THAT(undecided.err, HasSubstr("no answer"));
  EXPECT_EQ(run("--lib 1.0:undecided --out a --runs 3").status, 2);
  const Result broken = run("--lib 1.0:broken --out b");
  EXPECT_EQ(broken.status, 3);
  EXPECT_THAT(broken.err, HasSubstr("the disk is on fire"));
  EXPECT_EQ(run("--lib 1.0:broken --out b --runs 3").status, 3);
}

TEST_F(Campaign, PassesOverKnownBugsUntilOneIsMarkedFixed) {
  const std::string group = run("--lib 1.0:wrong --runs 500 --out old").json(".group_list[0].id");
  const Result again = run("--lib 2.0:wrong --runs 500 --known old --out a");
  EXPECT_EQ(again.status, 0) << again;
  EXPECT_EQ(again.json("[.groups, .known_groups]"), "[0,2]");
  emifuzz("mark --out old " + group + " fixed");
  const Result returned = run("--lib 2.0:wrong --runs 500 --known old --out b");
  EXPECT_EQ(returned.status, 1);
  EXPECT_EQ(returned.json("[.group_list[].id] | join(\",\")"), group);
}

TEST_F(Campaign, DrawsItsScreenOnlyOnATerminalAndHonoursNoColor) {
  const auto on_terminal = [&](const std::string& setting) {
    // The state is saved only after the screen has been drawn.
    std::filesystem::remove_all(out);
    const pid_t terminal =
        start(setting +
              " TERM=xterm script -qec 'echo $$ >pid; exec emifuzz run toy --jobs 1' /dev/null </dev/null");
    EXPECT_TRUE(
        eventually([&] { return corpus::is_campaign(out) && corpus::load_campaign(out).wall_seconds > 0; }));
    shell("kill $(cat pid)");
    return finish(terminal).out;
  };
  EXPECT_THAT(on_terminal("NO_COLOR="), HasSubstr("\x1b[36mcoverage"));
  EXPECT_THAT(on_terminal("NO_COLOR=1"),
              testing::AllOf(HasSubstr("\ncoverage "), testing::Not(ContainsRegex("\x1b.[0-9;]*m"))));
  EXPECT_THAT(emifuzz("run toy --jobs 1 --time 1.5s").err, testing::Not(HasSubstr("\x1b")));
}

TEST_F(Campaign, StopsByCpuTimeWithItsChildrenCounted) {
  const Result result =
      shell("TIMEFORMAT='%U %S'; { time emifuzz run toy --jobs 2 --cpu-time 1s --json 2>&-; } 2>time");
  EXPECT_GE(result.number(".cpu_seconds"), 1);
  EXPECT_NEAR(result.number(".cpu_seconds"), std::stod(shell("awk '{ print $1 + $2 }' time").out), 0.3);
}

TEST_F(Campaign, IsAloneInItsFolderAndEndsInOrderWhenInterrupted) {
  const pid_t first = start("exec emifuzz run toy --lib 1.0:wrong,orphan --jobs 1");
  EXPECT_TRUE(eventually([&] { return has_groups(); }));
  const Result second = run("--lib 1.0:wrong,orphan");
  EXPECT_EQ(second.status, 2);
  EXPECT_THAT(second.err, HasSubstr("already running"));
  EXPECT_EQ(emifuzz("status --json").json(".running"), "true");
  kill(first, SIGINT);
  const Result result = finish(first);
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("emifuzz replay emifuzz-out/findings/"));
  EXPECT_THAT(processes(), testing::IsEmpty());
}

TEST_F(Campaign, AWorkerThatSomebodyKillsIsReplacedAndIsNoFinding) {
  const pid_t supervisor = start("exec emifuzz run toy --jobs 1 --json");
  for (int round = 0; round < 3; ++round) {
    EXPECT_TRUE(eventually([&] { return corpus::is_campaign(out) && processes().size() > 1; }));
    for (const pid_t process : processes())
      if (process != supervisor) kill(process, SIGKILL);
    usleep(50'000);
  }
  EXPECT_TRUE(eventually([&] { return corpus::load_campaign(out).restarts > 0; }));
  kill(supervisor, SIGTERM);
  EXPECT_EQ(finish(supervisor).json("[.failures, .tool_errors]"), "[0,0]");
}

TEST_F(Campaign, LosesNothingToKillsAtRandomMoments) {
  mutators::Random random(1);
  std::set<std::string> reported;
  for (int round = 0; round < 12; ++round) {
    const pid_t supervisor = start("exec emifuzz run toy --lib 1.0:wrong,crash --jobs 2");
    EXPECT_TRUE(eventually([&] { return processes().size() > 1; }));
    usleep(random.below(150'000));
    kill(supervisor, SIGKILL);
    const std::string said = finish(supervisor).err;
    for (std::size_t at = said.find("new group "); at != std::string::npos;
         at = said.find("new group ", at + 1))
      EXPECT_TRUE(reported.insert(said.substr(at + 10, 9)).second) << "announced twice";
    ASSERT_TRUE(eventually([&] { return processes().empty(); }));

    const fuzzer::triage::Overview overview = fuzzer::triage::survey(out);
    EXPECT_THAT(overview.errors, testing::IsEmpty());
    EXPECT_GE(corpus::load_campaign(out).failures, reported.size());
    for (const std::string& id : reported)
      EXPECT_THAT(overview.groups, Contains(testing::Field(&fuzzer::triage::Group::id, id)));
  }
  EXPECT_EQ(run("--lib 1.0:wrong,crash --runs 600").json("[.groups, .flaky]"), "[3,0]");
  EXPECT_EQ(shell("find emifuzz-out -name '.unfinished*'").out, "");
}

TEST_F(Campaign, LosesNothingToAFailureOfAnyOneWrite) { survive_each_fault("error", 3); }

TEST_F(Campaign, LosesNothingToAKillAtAnyOneWrite) { survive_each_fault("kill", 128 + SIGKILL); }

TEST_F(Campaign, StopsCleanlyWhenItsDiskFillsUp) {
  const std::string mount = "mkdir -p disk && unshare -rm bash -c 'mount -t tmpfs -o size=36m none disk && ";
  if (shell(mount + "true'").status != 0) GTEST_SKIP() << "this user cannot mount a file system";
  const Result result = shell(mount + R"({
      run="emifuzz run toy --jobs 1 --lib 1.0:wrong --out disk/out"
      $run >/dev/null & until ls disk/out/findings/* &>/dev/null; do sleep 0.1; done
      cat /dev/zero >disk/ballast; wait $!; echo $?
      rm disk/ballast; $run --runs 1 >/dev/null; echo $?; }')");
  EXPECT_EQ(result.out, "3\n1\n") << result;
  EXPECT_THAT(result.err, ContainsRegex("emifuzz: disk/out.*space"));
}

TEST_F(Campaign, DoesNotStartIfAMismatchWouldGoUnnoticed) {
  const Result result = run("--lib 1.0:blind");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.err, HasSubstr("a planted mismatch went unnoticed"));
}

TEST_F(Campaign, StopsOnATargetThatFailsEveryCheck) {
  const Result result = run("--lib 1.0:hopeless");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("the target fails every check"));
}

TEST_F(Campaign, ReplacesAWorkerThatLeaksAndMakesNoFindingOfIt) {
  const pid_t supervisor = start("exec emifuzz run toy --lib 1.0:leak --jobs 1 --json");
  EXPECT_TRUE(
      eventually([&] { return corpus::is_campaign(out) && corpus::load_campaign(out).restarts > 0; }));
  kill(supervisor, SIGTERM);
  EXPECT_EQ(finish(supervisor).json("[.failures, .tool_errors]"), "[0,0]");
}

TEST_F(Campaign, StopsCleanlyWhenAWriteFails) {
  run("--lib 1.0:wrong --runs 300");
  // No file can grow, so the complaint goes through a pipe.
  const Result result =
      shell("set -o pipefail; (ulimit -f 0; exec emifuzz run toy --lib 1.0:wrong) 2>&1 | cat");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.out, HasSubstr("cannot write"));
  EXPECT_EQ(run("--lib 1.0:wrong --runs 1").json("[.cases, .groups, .errors]"), "[301,2,[]]");
}

}  // namespace
}  // namespace emifuzz::tests
