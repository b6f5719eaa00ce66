// The small parts of the program, each by itself.

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "corpus/errors.h"
#include "fuzzer/campaign/budget.h"
#include "fuzzer/campaign/jobs/job_process.h"
#include "fuzzer/campaign/jobs/shared_state.h"
#include "fuzzer/campaign/supervisor.h"
#include "fuzzer/cli/options.h"
#include "fuzzer/guidance/stored_corpus.h"
#include "fuzzer/guidance/yield.h"
#include "fuzzer/report/terminal/screen.h"
#include "fuzzer/report/text.h"
#include "fuzzer/report/words.h"
#include "fuzzer/triage/records.h"
#include "tests/planted/releases.h"
#include "tests/temporary_folder.h"

namespace emifuzz::fuzzer {
namespace {

using oracles::Outcome;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Options, ReadDurations) {
  EXPECT_EQ(cli::parse_duration("90"), 90);
  EXPECT_EQ(cli::parse_duration("1.5m"), 90);
  EXPECT_EQ(cli::parse_duration("1h30m"), 5400);
  EXPECT_EQ(cli::parse_duration("14d"), 1209600);
  for (const char* bad : {"", "0", "m", "-5s", "10x", "1h30", "10ms", "inf", "nan", "1e3"})
    EXPECT_THROW(cli::parse_duration(bad), corpus::BadInput) << bad;
}

TEST(Words, AQuotedWordIsOneWordAgain) {
  for (const char* word : {"plain", "two words", "it's", "$(reboot)", "a\"b"})
    EXPECT_THAT(targets::process::split_words(report::shell_word(word)), ElementsAre(word));
  EXPECT_EQ(report::shell_word("$(reboot)"), "'$(reboot)'");
}

TEST(Words, AreShortAndHarmless) {
  EXPECT_EQ(report::number(1002003), "1,002,003");
  EXPECT_EQ(report::duration(185), "3m05s");
  EXPECT_EQ(report::percent(1, 1e6), "<0.1%");
  EXPECT_EQ(report::printable("a\x1b[2J\n"), "a\\x1b[2J\n");
  EXPECT_EQ(report::brief("ab\xc3\xa9 and more", 6), "ab...");
}

TEST(Diff, ShowsChangesWithLittleContext) {
  EXPECT_EQ(report::diff("1\n2\n3\n4\n5\nold\n6\n", "1\n2\n3\n4\n5\nnew\n6\nmore"),
            "  ...\n  3\n  4\n  5\n- old\n+ new\n  6\n+ more\n");
}

TEST(Status, ShowsSharesAndEveryRuleWithTheWorstFirst) {
  report::Status status;
  corpus::Counts& counters = status.state.tally.counters;
  counters = {{"queries", 200}, {"queries.empty", 50}, {"rule/bad", 10}, {"rule/bad.failed", 9}};
  for (int i = 0; i < 20; ++i) counters["rule/fine" + std::to_string(i)] = 1000 + i;
  const std::string text = report::to_text(status);
  EXPECT_THAT(text, ContainsRegex("queries +200 +25.0% empty\n"));
  EXPECT_THAT(text, ContainsRegex("SHARE\nbad +10 +9 +90.0% +fine9 +1,009 +0 +0.0%\n"));
  for (int i = 0; i < 20; ++i) EXPECT_THAT(text, HasSubstr("fine" + std::to_string(i) + " "));
}

TEST(Screen, TellsTheTimeSinceNewsAndFitsASmallTerminal) {
  corpus::CampaignState state{.failures = 5, .features = 10};
  report::Screen screen({});
  screen.start(state);
  state.features = 11;
  state.tally.relations["a"] = {.held = 999'999'999'999, .inconclusive = {{std::string(200, 'x'), 7}}};
  screen.render({state, 1});
  const std::string text = screen.render({.state = state,
                                          .wall_seconds = 31,
                                          .done = 0.5,
                                          .jobs = std::vector<campaign::JobProgress>(64, {"fuzzing"})});
  EXPECT_THAT(text, ContainsRegex("last new one +30s ago +last failure +none in this run"));
  EXPECT_THAT(text, ContainsRegex("xxx... 7 +fuzzing +64"));
  EXPECT_LT(report::lines_of(text).size(), 24);
  for (const std::string_view line : report::lines_of(text)) EXPECT_LE(line.size(), report::Screen::kColumns);
}

TEST(Budget, ShrinksWhileReductionsFindNoNewGroupAndNeverToNothing) {
  EXPECT_TRUE((
      campaign::Budget{.cpu_seconds = 600, .triage_cpu_seconds = 100, .repeats = 1}.allows_promising_work()));
  EXPECT_FALSE((campaign::Budget{.cpu_seconds = 600, .triage_cpu_seconds = 100, .repeats = 60}
                    .allows_promising_work()));
  EXPECT_TRUE((campaign::Budget{.cpu_seconds = 600, .triage_cpu_seconds = 29, .repeats = 1000}
                   .allows_promising_work()));
}

TEST(Budget, GivesTriageLessThanAQuarterAndKnownLookingBugsLess) {
  EXPECT_TRUE((campaign::Budget{600, 137}.allows_promising_work()));
  EXPECT_FALSE((campaign::Budget{600, 139}.allows_promising_work()));
  EXPECT_FALSE((campaign::Budget{600, 100}.allows_stale_work()));
  EXPECT_NEAR((campaign::Budget{600, 133}.wrap_up(600)), 5, 1e-9);
  EXPECT_EQ((campaign::Budget{600, 0}.wrap_up(600)), 60);
}

TEST(StoredCorpus, KeepsOnlyWhatCoversTheFeatures) {
  const tests::TemporaryFolder folder;
  guidance::StoredCorpus stored_corpus(folder.path(), "breakpoints");
  EXPECT_TRUE(stored_corpus.offer("a long case", {1, 2}));
  EXPECT_FALSE(stored_corpus.offer("nothing new", {2, 1}));
  EXPECT_TRUE(stored_corpus.offer("b", {1, 3}));
  EXPECT_TRUE(stored_corpus.offer("c", {2, 4}));
  const guidance::StoredCorpus resumed(folder.path(), "breakpoints");
  EXPECT_EQ(resumed.covered().size(), 4);
  EXPECT_THAT(resumed.store().names(),
              testing::UnorderedElementsAre(corpus::digest("b"), corpus::digest("c")));
  EXPECT_EQ(guidance::StoredCorpus(folder.path(), "portable").covered().size(), 0);
}

TEST(Yield, FavoursRareGroupsAndShunsRepeatsButStarvesNothing) {
  corpus::Tally tally;
  for (const char* name : {"fruitful", "repetitive", "idle"}) {
    tally.relations[name].held = 1000;
    tally.counters[std::string("family/") + name] = 1000;
  }
  EXPECT_EQ(guidance::emphasis_by_yield(tally, {}).to_text(), "");
  std::map<std::string, corpus::GroupRecord> groups = {{"old",
                                                        {.reduced = 20,
                                                         .alike = 5000,
                                                         .relations = {{"repetitive", 20}},
                                                         .origins = {{"family/repetitive", 20}}}}};
  for (const char* id : {"a", "b", "c"})
    groups[id] = {.reduced = 1, .relations = {{"fruitful", 1}}, .origins = {{"family/fruitful", 1}}};
  const auto emphasis = mutators::Emphasis::from_text(guidance::emphasis_by_yield(tally, groups).to_text());
  for (const std::string topic : {"", "family/"}) {
    EXPECT_GT(emphasis.of(topic + "fruitful"), 150);
    EXPECT_LT(emphasis.of(topic + "repetitive"), emphasis.of(topic + "idle"));
    EXPECT_GE(emphasis.of(topic + "repetitive"), 40);
  }
}

std::vector<campaign::Message> run_to_its_end(campaign::JobProcess& child) {
  std::vector<campaign::Message> messages;
  while (!child.exit()) {
    for (campaign::Message& message : child.receive()) messages.push_back(std::move(message));
    usleep(1000);
  }
  return messages;
}

TEST(JobProcess, DeliversMessagesLargerThanItsSocketAndItsLastWords) {
  const tests::TemporaryFolder folder;
  const std::string large(5 << 20, 'x');
  campaign::JobProcess child(folder / "child", [&](const campaign::Channel& channel) {
    channel.send(campaign::Message{campaign::Message::Kind::notice, large});
    throw std::runtime_error("farewell");
  });
  const std::vector<campaign::Message> messages = run_to_its_end(child);
  ASSERT_EQ(messages.size(), 1);
  EXPECT_TRUE(messages[0].payload == large);
  EXPECT_EQ(child.describe_exit(), "exit status 1: farewell");
}

TEST(JobProcess, CannotFillTheMemoryByPrinting) {
  const tests::TemporaryFolder folder;
  campaign::JobProcess child(folder / "child", [](const campaign::Channel& channel) {
    std::fputs(std::string(5 << 20, 'x').c_str(), stderr);
    channel.send(campaign::Message{campaign::Message::Kind::paused});
    pause();
  });
  while (child.receive().empty() && !child.exit()) usleep(1000);
  EXPECT_LE(child.child().log().size(), 1 << 20);
}

TEST(JobProcess, EndsAChildThatHasLostItsSocket) {
  const tests::TemporaryFolder folder;
  campaign::JobProcess child(folder / "child", [](const campaign::Channel& channel) {
    close(channel.descriptor());
    pause();
  });
  run_to_its_end(child);
  EXPECT_EQ(child.describe_exit(), "SIGKILL");
}

TEST(SelfTest, PassesOnEverySystem) {
  for (const oracles::System& system : oracles::systems()) {
    const std::string library = system.name == "duckdb"  ? tests::kDuckdb
                                : system.name == "mysql" ? std::filesystem::absolute(tests::kMysql).string()
                                                         : "";
    if (!library.empty() && !std::filesystem::exists(library)) continue;
    EXPECT_NO_THROW(campaign::run_self_test(system, {.release = library})) << system.name;
  }
}

TEST(SharedState, KeepsTheTallyAndTheCaseOfChildrenThatCrash) {
  const oracles::Report report{.verdicts = {{Outcome::holds, "a"},
                                            {Outcome::violated, "a"},
                                            {Outcome::crashed, "b"},
                                            {Outcome::inconclusive, "b", "why"},
                                            {Outcome::tool_error, "b", "oops"}},
                               .counters = {{"x", 3}, {"x.failed", 0}},
                               .target_cpu_seconds = 0.5};
  const tests::TemporaryFolder folder;
  campaign::SharedState shared;
  corpus::Tally expected;
  for (int life = 0; life < 2; ++life) {
    campaign::JobProcess child(folder / "child", [&](const campaign::Channel&) {
      shared.begin_case("fine");
      shared.end_case(report);
      shared.begin_case("fatal");
      std::raise(SIGSEGV);
    });
    run_to_its_end(child);
    EXPECT_THAT(child.describe_exit(), testing::StartsWith("SIGSEGV in "));
    EXPECT_EQ(shared.take_case_in_flight(), "fatal");
    EXPECT_TRUE(shared.audit());
    EXPECT_EQ(shared.tally(), expected += triage::tally_of(report));
  }
}

TEST(SharedState, OutlivesATargetThatOverwritesIt) {
  const oracles::Report report{.verdicts = {{Outcome::holds, "a"}}};
  const tests::TemporaryFolder folder;
  campaign::SharedState shared;
  const auto live = [&](const std::function<void()>& work) {
    shared.reset_for_new_child();
    campaign::JobProcess child(folder / "child", [&](const campaign::Channel&) { work(); });
    run_to_its_end(child);
    return shared.audit();
  };
  std::uint64_t cases = 0;
  for (const int byte : {0x00, 0x41, 0xff}) {
    EXPECT_TRUE(live([&] { shared.end_case(report); }));
    EXPECT_FALSE(live([&] {
      std::ifstream maps("/proc/self/maps");
      for (std::string line; std::getline(maps, line);)
        if (line.find(" rw-s ") != std::string::npos)
          std::memset(reinterpret_cast<void*>(std::stoull(line, nullptr, 16)), byte, 4096);
    }));
    EXPECT_EQ(shared.tally().total().held, ++cases);
    EXPECT_EQ(shared.tally().cases, cases);
  }
}

TEST(Scratch, OnlyAnAbandonedFolderOfOursIsRemoved) {
  tests::TemporaryFolder in_use;
  campaign::Scratch::remove_abandoned(in_use.path());
  for (const char* name : {"emifuzz-run-old", "precious"})
    campaign::Scratch::remove_abandoned(in_use.write(corpus::Path(name) / "in-use", "").parent_path());
  EXPECT_FALSE(std::filesystem::exists(in_use / "emifuzz-run-old"));
  EXPECT_TRUE(std::filesystem::exists(in_use / "precious"));
}

}  // namespace
}  // namespace emifuzz::fuzzer
