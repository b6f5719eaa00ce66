#include <algorithm>

#include <gmock/gmock.h>

#include "fuzzer/triage/records.h"
#include "tests/fuzzer/session.h"

namespace emifuzz::tests {
namespace {

using testing::HasSubstr;
using Role = oracles::Option::Role;

class DeclaredOptions : public Session {
 protected:
  DeclaredOptions() : Session("emifuzz") {}
};

oracles::System compiler_system() {
  const std::vector<oracles::System> systems = oracles::systems();
  return *std::ranges::find(systems, "cc", &oracles::System::name);
}

TEST_F(DeclaredOptions, AnotherSystemRefusesThoseThatChooseWhatIsTested) {
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"run sqlite --cc gcc", "--cc does not apply to sqlite; name its release with --lib"},
           {"run sqlite --compile-only", "--compile-only does not apply to sqlite"},
           {"run cc --db a.db", "--db does not apply to cc"},
           {"run cc --with a.c", "--with goes with your own program"},
           {"check command a.toml --lib x.so", "--lib does not apply to command"},
           {"bisect a.sql", "--lib A B C or --bindir A B C or --cc A B C"}}) {
    const auto result = emifuzz(arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
}

TEST_F(DeclaredOptions, AnEngineIgnoresThoseOfTheCompilerThatReleasedScriptsMayGive) {
  EXPECT_EQ(
      emifuzz("run sqlite --runs 5 --jobs 1 --seed 1 --relations partition --flags=-O2 -DX --runner env")
          .status,
      0);
}

TEST(ReplayOptions, TakeFromTheFindingWhatTheCommandLineLeavesOpen) {
  const oracles::System system = compiler_system();
  const oracles::Option& runner = *system.option_for(Role::runner);
  const corpus::Target recorded{.options = {{"compiler", "gcc-12"}, {"runner", "qemu"}}};

  const auto own =
      fuzzer::triage::replay_options(system, recorded, {"-O2"}, {.relations = {"prune"}, .strength = 2});
  EXPECT_EQ(own.release, "gcc-12");
  EXPECT_EQ(own.value(runner), "qemu");
  EXPECT_THAT(own.flag_sets, testing::ElementsAre(testing::ElementsAre("-O2")));
  EXPECT_TRUE(own.relations.empty());
  EXPECT_EQ(own.strength, 0U);

  const auto other = fuzzer::triage::replay_options(
      system, recorded, {"-O2"}, {.release = "clang", .arguments = {{&runner, ""}}, .flag_sets = {{"-O1"}}});
  EXPECT_EQ(other.release, "clang");
  EXPECT_EQ(other.value(runner), "");
  EXPECT_THAT(other.flag_sets, testing::ElementsAre(testing::ElementsAre("-O1")));
}

}  // namespace
}  // namespace emifuzz::tests
