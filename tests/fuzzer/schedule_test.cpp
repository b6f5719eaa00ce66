// The schedules, on a corpus of a few words.

#include "fuzzer/guidance/schedule.h"

#include <gmock/gmock.h>

#include "targets/process/child.h"
#include "tests/temporary_folder.h"

namespace emifuzz::fuzzer::guidance {
namespace {

class Schedule : public testing::Test {
 protected:
  static constexpr int kDraws = 4000;
  using Counts = std::map<std::string, int>;

  Schedule() {
    corpus_.offer("rich", {1, 2, 3, 4, 5, 6, 7, 8});
    corpus_.offer("dull", {21, 22, 23, 24, 25, 26, 27, 28});
  }

  /// Counts the parents and the partners that a schedule chooses. A mutant is its parent's text and an
  /// apostrophe.
  std::pair<Counts, Counts> draw(
      decltype(run_libfuzzer)& run, bool crosses,
      const std::function<corpus::Features(std::string_view, WorkerCorpus&)>& test) {
    targets::process::Child child([&](const targets::process::Channel& channel) {
      WorkerCorpus corpus{corpus_};
      const auto mutate = [&](std::string_view parent, std::string_view partner) {
        channel.send(parent);
        channel.send(partner);
        return std::string(parent) + "'";
      };
      run({mutate, [&](std::string_view mutant) { return test(mutant, corpus); }, crosses, 64, 1}, corpus);
    });
    Counts parents;
    Counts partners;
    for (int count = 0; count < kDraws; ++count) {
      ++parents[child.channel().receive<std::string>().value()];
      ++partners[child.channel().receive<std::string>().value()];
    }
    return {parents, partners};
  }

  static corpus::Features repeat_for_rich(std::string_view mutant, WorkerCorpus& /*corpus*/) {
    return mutant == "rich'" ? corpus::Features{1, 2, 3, 4, 5, 6, 7, 8} : corpus::Features();
  }

 private:
  tests::TemporaryFolder folder_;
  StoredCorpus corpus_{folder_.path(), "portable"};
};

TEST_F(Schedule, LibFuzzerFavoursTheParentAndThePartnerWhoseMutantsRepeatRareFeatures) {
  auto [parents, partners] = draw(run_libfuzzer, /*crosses=*/true, repeat_for_rich);
  EXPECT_GT(parents["rich"], 5 * parents["dull"]);
  EXPECT_GT(partners["rich"], 5 * partners["dull"]);
  EXPECT_NEAR(partners[""], 0.5 * kDraws, 0.05 * kDraws);
  // Without features that repeat, it has nothing to weigh.
  parents = draw(run_libfuzzer, /*crosses=*/true, [](auto, auto&) { return corpus::Features(); }).first;
  EXPECT_NEAR(parents["rich"], 0.5 * kDraws, 0.1 * kDraws);
}

TEST_F(Schedule, TheUniformPickerFavoursNone) {
  auto [parents, partners] = draw(run_uniform, /*crosses=*/true, repeat_for_rich);
  EXPECT_NEAR(parents["rich"], 0.5 * kDraws, 0.05 * kDraws);
  EXPECT_NEAR(partners["rich"], 0.25 * kDraws, 0.05 * kDraws);
  EXPECT_NEAR(partners["dull"], 0.25 * kDraws, 0.05 * kDraws);
}

TEST_F(Schedule, ChoosesFromExactlyTheCasesOfTheCorpus) {
  const auto test = [](std::string_view mutant, WorkerCorpus& corpus) {
    corpus.add("fresh", {10});
    corpus.add("nothing new", {1, 10});
    if (mutant == "dull'") corpus.add(mutant, {11});
    // A failing mutant is not offered, whatever it reaches.
    return corpus::Features{mutant == "dull'" ? 11U : 12U};
  };
  using testing::Key;
  for (auto* run : {run_libfuzzer, run_uniform}) {
    const auto [parents, partners] = draw(*run, /*crosses=*/false, test);
    EXPECT_THAT(parents, testing::ElementsAre(Key("dull"), Key("dull'"), Key("fresh"), Key("rich")));
    EXPECT_THAT(partners, testing::ElementsAre(Key("")));
  }
}

}  // namespace
}  // namespace emifuzz::fuzzer::guidance
