#include <sys/resource.h>

#include <csignal>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "corpus/built_in.h"
#include "corpus/campaign_folder.h"
#include "corpus/campaign_state.h"
#include "corpus/case_store.h"
#include "corpus/errors.h"
#include "corpus/finding_store.h"
#include "corpus/formats.h"
#include "mutators/random.h"
#include "tests/corpus/sample.h"
#include "tests/temporary_folder.h"

namespace emifuzz::corpus {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using tests::sample_finding;

class Store : public testing::Test {
 protected:
  tests::TemporaryFolder folder;
  const Path root = folder / "out";
  const Target target = sample_finding("").target;
};

/// Makes writes past a size fail, as a full disk would.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  rlimit before_{};
  void (*handler_)(int);
};

TEST_F(Store, AFindingComesBackWhole) {
  Finding finding = sample_finding("a");
  finding.mark = {State::reported, "see the forum"};
  EXPECT_EQ(load_finding(add_finding(root, finding)).finding, finding);
  EXPECT_EQ(read_file(root / "findings/a/repro.toy"), "13\n");
  EXPECT_EQ(load_finding(root / "findings/a/.").finding.id, "a");
}

TEST_F(Store, AnyBytesSurviveInAnyField) {
  mutators::Random random(1);
  const auto bytes = [&] {
    std::string text(1 + random.below(6), '\0');
    for (char& byte : text)
      byte = static_cast<char>(random.one_of({0, 0x22, 0x41, 0x80, 0xa0, 0xc3, 0xed, 0xf4, 0xff}));
    return text;
  };
  for (int round = 0; round < 300; ++round) {
    Finding finding = sample_finding("a", "g1", bytes());
    finding.evidence.actual = bytes();
    finding.evidence.steps = {bytes(), bytes()};
    finding.target.location = bytes();
    ASSERT_EQ(unpack(pack(finding)), finding);
    const Ledger ledger{.signatures = {{bytes(), {2, "g1"}}}};
    ASSERT_EQ(decode_ledger(encode(ledger), "ledger"), ledger);
    if (round < 5) ASSERT_EQ(load_finding(add_finding(root, finding)).finding, finding);
  }
}

TEST_F(Store, ReplacingAFindingKeepsTheUsersFilesButNoStaleTwin) {
  Finding finding = sample_finding("a");
  const Path path = add_finding(root, finding);
  save_mark(path, {State::known});
  folder.write(path / "notes/mine.txt", "keep me");
  finding.evidence.twin.clear();
  save_finding(path, finding);
  EXPECT_EQ(read_file(path / "notes/mine.txt"), "keep me");
  finding.mark = {State::known};
  EXPECT_EQ(load_finding(path).finding, finding);
}

TEST_F(Store, AFailedWriteLeavesTheOldFindingAndNoTemporaryFiles) {
  const Path path = add_finding(root, sample_finding("a"));
  {
    const FileSizeLimit limit(2000);
    EXPECT_THAT([&] { save_finding(path, sample_finding("a", "g2", std::string(3000, '1'))); },
                ThrowsMessage<WriteFailed>(HasSubstr("findings/a/repro.toy: cannot write")));
    EXPECT_THROW(write_file(path / "repro.toy", std::string(3000, '1')), WriteFailed);
  }
  EXPECT_EQ(load_finding(path).finding, sample_finding("a"));
  for (const auto& entry : fs::recursive_directory_iterator(root))
    EXPECT_FALSE(entry.path().filename().native().starts_with('.')) << entry.path();
}

TEST_F(Store, EachDamagedFindingIsNamedAndTheOthersLoad) {
  for (const char* id : {"a", "b", "c", "d", "e", "f", "g", "h"}) add_finding(root, sample_finding(id));
  fs::resize_file(root / "findings/a/finding.json", 40);
  fs::resize_file(root / "findings/b/repro.toy", 1);
  fs::remove(root / "findings/c/case.toy");
  folder.write(root / "findings/d/finding.json", R"({"format": 99})");
  folder.write(root / "findings/e/mark.json", R"({"format": 1, "state": "odd"})");
  folder.write(root / "findings/f/finding.json",
               R"({"format": 1, "x": )" + std::string(200000, '[') + std::string(200000, ']') + "}");
  folder.write(root / "findings/g/finding.json", R"({"format": 1, "kind": 5})");
  const Collection collection = load_collection(root);
  ASSERT_EQ(collection.findings.size(), 1);
  EXPECT_EQ(collection.findings[0].finding.id, "h");
  EXPECT_THAT(collection.errors,
              ElementsAre(HasSubstr("a/finding.json: damaged"), HasSubstr("b/repro.toy: truncated"),
                          HasSubstr("c/case.toy: No such file"), HasSubstr("d/finding.json: has format 99"),
                          HasSubstr("e/mark.json: damaged"), HasSubstr("f/finding.json: damaged: nested"),
                          HasSubstr("g/finding.json: damaged")));
}

TEST_F(Store, ALargeCollectionLoadsWholeAndInOrder) {
  const Path first = add_finding(root, sample_finding("1000"));
  for (int id = 1001; id < 2100; ++id)
    fs::create_directory_symlink("1000", first.parent_path() / std::to_string(id));
  const Collection collection = load_collection(root);
  ASSERT_EQ(collection.findings.size(), 1100);
  for (int i = 0; i < 1100; ++i) ASSERT_EQ(collection.findings[i].finding.id, std::to_string(1000 + i));
}

TEST_F(Store, AFindingNeedsOnlyTheDocumentedKeysAndItsReproducer) {
  folder.write("a/repro.toy", "13\n");
  folder.write("a/finding.json",
               R"({"format": 1, "kind": "crash", "relation": "r", "group": "g", "cpu_seconds": 2,
                                     "target": {"name": "toy", "version": "1", "flags": ["-O1"]}})");
  const Finding finding = load_finding(folder / "a").finding;
  EXPECT_EQ(finding.evidence.repro, "13\n");
  EXPECT_THAT(finding.evidence.flags, ElementsAre("-O1"));
  EXPECT_EQ(finding.stage, Stage::reduced);
}

TEST_F(Store, ACampaignResumesWithItsStateAndWithoutUnfinishedWrites) {
  CampaignState saved;
  {
    CampaignFolder campaign(root, target);
    EXPECT_FALSE(campaign.resumed());
    campaign.state().seed = ~0ULL;
    campaign.state().tally = {
        .cases = 5, .relations = {{"r", {1, 2, 3, {{"why", 4}}}}}, .counters = {{"x", 6}}};
    campaign.ledger().seeds = {"abc"};
    campaign.save_state();
    campaign.save_ledger();
    saved = campaign.state();
  }
  const Path litter = folder.write(root / "findings/.unfinished-new-1-a/repro.toy", "1");
  CampaignFolder campaign(root, target);
  EXPECT_TRUE(campaign.resumed());
  saved.updated_at = campaign.state().updated_at;
  EXPECT_EQ(campaign.state(), saved);
  EXPECT_THAT(campaign.ledger().seeds, ElementsAre("abc"));
  EXPECT_FALSE(fs::exists(litter.parent_path()));
}

TEST_F(Store, ACampaignRefusesAnotherTargetANewerFormatAndAForeignFolder) {
  {
    const CampaignFolder campaign(root, target);
  }
  Target other = target;
  other.version = "2.0";
  EXPECT_THAT([&] { const CampaignFolder campaign(root, other); },
              ThrowsMessage<BadInput>(AllOf(HasSubstr("toy 1.0"), HasSubstr("toy 2.0"))));
  other = target;
  other.build = "patched";
  EXPECT_THROW(CampaignFolder(root, other), BadInput);

  folder.write(root / "campaign.json", R"({"format": 2})");
  EXPECT_THAT([&] { const CampaignFolder campaign(root, target); },
              ThrowsMessage<BadInput>(HasSubstr("use a newer emifuzz")));
  EXPECT_EQ(read_file(root / "campaign.json"), R"({"format": 2})");

  folder.write("home/thesis.tex", "");
  EXPECT_THAT([&] { const CampaignFolder campaign(folder / "home", target); },
              ThrowsMessage<BadInput>(HasSubstr("is not empty")));
  EXPECT_FALSE(fs::exists(folder / "home/.lock"));
}

// The first release wrote these files. They must never be changed: a new format gets a new folder.
TEST_F(Store, FormatOneStillOpens) {
  const Path old = "tests/corpus/format-1";
  const CampaignState state = load_campaign(old);
  EXPECT_EQ(state.target.name, "toy");
  EXPECT_EQ(state.tally.cases, 40);
  EXPECT_GT(state.tally.relations.at("reorder").violated, 0);
  const Collection collection = load_collection(old);
  EXPECT_THAT(collection.errors, testing::IsEmpty());
  ASSERT_FALSE(collection.findings.empty());
  const Finding& finding = collection.findings.front().finding;
  EXPECT_EQ(finding.evidence.actual, "\xff\xfe\x1b");
  EXPECT_EQ(finding.mark, (Mark{State::reported, "an example"}));
  EXPECT_GT(load_ledger(old).groups.at(finding.group).reduced, 0);
}

TEST_F(Store, FeaturesOfAnotherSchemeDoNotCount) {
  const std::string name = CaseStore(root, "one").add("abc", {1, 0xfffffffe});
  EXPECT_EQ(name, "a9993e364706816aba3e25717850c26c9cd0d89d");
  EXPECT_EQ(CaseStore(root, "one").features(name), (Features{1, 0xfffffffe}));
  EXPECT_EQ(CaseStore(root, "two").features(name), std::nullopt);
  EXPECT_EQ(CaseStore(root, "two").text(name), "abc");
}

TEST(Timeline, StaysShortAndCoversTheWholeCampaign) {
  std::vector<Sample> timeline;
  for (std::uint64_t second = 1; second <= 20'000; ++second)
    extend(timeline, {static_cast<double>(second), second});
  ASSERT_EQ(timeline.size(), kMaxSamples);
  EXPECT_EQ(timeline.front().checks, 1);
  EXPECT_EQ(timeline.back().checks, 20'000);
  for (std::size_t i = 1; i < timeline.size(); ++i)
    EXPECT_LE(timeline[i].checks - timeline[i - 1].checks, 250);
}

TEST(Files, AnEndlessFileIsRefused) {
  EXPECT_THAT([] { read_file("/dev/zero"); }, ThrowsMessage<BadInput>(HasSubstr("larger than the limit")));
}

TEST(Regressions, AreThoseOfTheCheckoutAndAllLoad) {
  const Collection collection = load_collection("corpus/regressions");
  EXPECT_THAT(collection.errors, testing::IsEmpty());
  std::size_t files = 0;
  for (const StoredFinding& stored : collection.findings) {
    // The report is for people, and is not built in.
    EXPECT_TRUE(std::filesystem::exists(stored.folder / "report.md")) << stored.folder;
    files += list_folder(stored.folder).size() - 1;
  }
  EXPECT_EQ(built_in_regressions().size(), files);
}

TEST(Seeds, AreThoseOfTheCheckout) {
  std::size_t files = 0;
  for (const Path& system : list_folder("corpus/seeds")) files += list_folder(system).size();
  EXPECT_EQ(built_in_seeds().size(), files);
  for (const auto& [path, text] : built_in_seeds()) EXPECT_EQ(text, read_file(Path("corpus/seeds") / path));
}

}  // namespace
}  // namespace emifuzz::corpus
