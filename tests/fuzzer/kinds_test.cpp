// What a campaign records of how each bug was hit, and of what each kind of case yields.

#include <gmock/gmock.h>

#include "corpus/campaign_folder.h"
#include "fuzzer/guidance/rarity.h"
#include "fuzzer/guidance/yield.h"
#include "fuzzer/report/html/page.h"
#include "fuzzer/report/json.h"
#include "fuzzer/report/text.h"
#include "fuzzer/triage/queue.h"
#include "tests/corpus/sample.h"
#include "tests/fuzzer/session.h"

namespace emifuzz::fuzzer {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

corpus::Finding hit(const std::string& id, const std::string& group, const std::string& kind) {
  corpus::Finding finding = tests::sample_finding(id, group, id);
  finding.evidence.signature = group;
  finding.found_by = kind.empty() ? "" : kind.ends_with("-variant") ? "variant" : "source";
  finding.case_kind = kind;
  return finding;
}

class CaseKinds : public tests::Session {
 protected:
  CaseKinds() : Session("tests/emifuzz_toy") { corpus::make_folder(home.path() / "findings"); }

  corpus::Ledger ledger;
};

TEST_F(CaseKinds, AGroupIsTheVariantsAloneOnlyIfEveryHitIsKnownToBeTheirs) {
  triage::TriageQueue queue(triage::survey(home.path()), ledger, {});
  for (const auto& [id, group, kind] : {std::tuple{"a", "sole", "fresh-variant"},
                                        {"b", "sole", "seed-variant"},
                                        {"c", "both", "fresh-variant"},
                                        {"d", "both", "fresh"},
                                        {"e", "old", "fresh-variant"},
                                        {"f", "old", ""}})
    queue.file(hit(id, group, kind));
  report::Status status{.overview = triage::survey(home.path())};
  status.state.tally.kinds = {{"fresh", {6, 600, 60}}, {"fresh-variant", {3, 900, 30}}};
  status.state.cpu_seconds = 10;

  const tests::Result json{.out = report::to_json(status)};
  EXPECT_EQ(json.number(".variant_only_groups"), 1);
  EXPECT_EQ(json.json(".case_kinds[\"fresh-variant\"] | [.compared, .groups, .sole_groups]"), "[900,3,0]");
  EXPECT_THAT(report::to_text(status), ContainsRegex("fresh-variant +3.*s +30.0% +900 +30 +3 +0 +100%"));
  EXPECT_THAT(report::to_html({status.overview, status.state}), HasSubstr("<th>fresh-variant</th>"));
  EXPECT_THAT(emifuzz("findings .").out, ContainsRegex("both +new +wrong-result +2 +1 +1 "));
  EXPECT_THAT(emifuzz("show findings/c").out, HasSubstr("1 by a source, 1 by a variant"));
  EXPECT_EQ(emifuzz("show findings/f --json").json(".finding.found_by"), "null");

  // A failure that is passed over for its signature counts too.
  queue.admit(hit("a", "sole", "fresh"));
  EXPECT_FALSE(ledger.groups["sole"].is_by_variants_alone());
  EXPECT_EQ(ledger.groups["sole"].found_by, (corpus::Counts{{"source", 1}, {"variant", 2}}));
}

class CompilerKinds : public tests::Session {
 protected:
  CompilerKinds() : Session("emifuzz") {}
};

TEST_F(CompilerKinds, ACampaignCountsWhatItSpendsOnSeedsAndOnTheirVariants) {
  home.write("p.c", "int main(int count, char **words) { return count < 77 ? 0 : count + 1; }\n");
  const tests::Result run = emifuzz(
      "run cc --cc gcc --flags=-O0 --relations reference,opaque-value --seed 1 --corpus p.c --only-seeds "
      "--runs 1 --jobs 1 "
      "--no-breakpoints --json");
  EXPECT_EQ(run.json("[.case_kinds[\"seed\", \"seed-variant\"] | .cpu_seconds > 0 and .compared > 0]"),
            "[true,true]")
      << run;
}

TEST(YieldOfKinds, IsMeasuredAgainstTheirTime) {
  corpus::Tally tally;
  tally.kinds = {{"fresh", {.cpu_seconds = 900}}, {"fresh-variant", {.cpu_seconds = 100}}};
  std::map<std::string, corpus::GroupRecord> groups;
  for (const auto& [id, kind] :
       {std::pair{"a", "fresh"}, {"b", "fresh"}, {"c", "fresh-variant"}, {"d", "fresh-variant"}})
    groups[id].add(hit(id, id, kind));
  const mutators::Emphasis emphasis = guidance::emphasis_by_yield(tally, groups);
  EXPECT_GT(emphasis.of("kind/fresh-variant"), 150);
  EXPECT_LT(emphasis.of("kind/fresh"), 100);
}

TEST(Rarity, FallsWithEachCaseThatHasTheTrait) {
  guidance::Rarity rarity;
  EXPECT_EQ(rarity.count(std::vector{1U, 2U}), 2);
  EXPECT_EQ(rarity.count(std::vector{2U, 3U}), 1.5);
}

}  // namespace
}  // namespace emifuzz::fuzzer
