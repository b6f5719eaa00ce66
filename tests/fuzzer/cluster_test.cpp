// Shards, merging and the script for Slurm.

#include <gmock/gmock.h>

#include "tests/fuzzer/session.h"

namespace emifuzz::tests {
namespace {

using testing::HasSubstr;

class Cluster : public Session {
 protected:
  Cluster() : Session("tests/emifuzz_toy") {}

  Result run(const std::string& options) {
    return emifuzz("run toy --jobs 1 --lib 1.0:wrong --json " + options);
  }
};

TEST_F(Cluster, MergeAddsUpCountsAndGroupsFindingsAndIsIdempotent) {
  const Result a = run("--runs 300 --seed 1 --out a");
  const Result b = run("--runs 200 --seed 2 --out b");
  const Result merged = emifuzz("merge a b --out all --json");
  EXPECT_EQ(merged.status, 0) << merged;
  EXPECT_EQ(merged.json("[.cases, .groups, .findings]"), "[500,2,6]");
  for (const char* count : {".checks", ".failures", ".group_list | map(.reduced) | add"})
    EXPECT_EQ(merged.number(count), a.number(count) + b.number(count)) << count;
  EXPECT_GT(merged.number(".features"), a.number(".features"));
  EXPECT_EQ(emifuzz("replay all").status, 1);
  EXPECT_EQ(emifuzz("report all").status, 0);

  const Result again = shell(
      "cp -r all before && cp -r a moved && emifuzz merge b moved a all before --out all >&2 && diff -r "
      "before all");
  EXPECT_EQ(again.status, 0) << again;
  run("--runs 50 --out a");
  EXPECT_EQ(emifuzz("merge a moved --out all --json").json(".cases"), "550");
}

TEST_F(Cluster, MergeCarriesMarksAndKeepsItsOwn) {
  const Result a = run("--runs 300 --seed 1 --out a");
  emifuzz("mark --out a " + a.json(".group_list[0].id") + " fixed");
  run("--runs 300 --seed 2 --out b");
  const std::string states = "[.group_list[].state] | sort";
  EXPECT_EQ(emifuzz("merge b a --json").json(states), R"(["fixed","new"])");
  emifuzz("mark --out emifuzz-merged " + a.json(".group_list[0].id") + " invalid");
  EXPECT_EQ(emifuzz("merge a b --json").json(states), R"(["invalid","new"])");
}

TEST_F(Cluster, MergeRefusesWhatDoesNotBelongTogether) {
  run("--runs 1 --out a");
  run("--runs 1 --out b");
  emifuzz("run toy --runs 1 --lib 2.0 --out other");
  emifuzz("merge a --out all");
  for (const auto& [arguments, cause] : {std::pair{"merge a other", "--across-builds merges them"},
                                         {"merge other --out all", "--across-builds merges them"},
                                         {"merge a --out b", "a campaign of its own"},
                                         {"merge a nowhere", "no such folder"},
                                         {"run toy --lib 1.0:wrong --out all", "holds merged campaigns"}}) {
    const Result result = emifuzz(arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
  EXPECT_FALSE(std::filesystem::exists(home / "emifuzz-merged"));
}

TEST_F(Cluster, AShardImportsTheOthersCorpusAndWritesOnlyItsOwnPart) {
  const Result first = run("--runs 100 --seed 1 --shard 0");
  shell("cp -r emifuzz-out/shards/0 before");
  EXPECT_GE(run("--runs 1 --seed 1 --shard 1").number(".features"), first.number(".features"));
  EXPECT_EQ(shell("diff -r before emifuzz-out/shards/0").status, 0);
  EXPECT_NE(run("--runs 100 --seed 1 --shard 2 --out alone").json(".counters"), first.json(".counters"));
  EXPECT_THAT(emifuzz("findings").err, HasSubstr("emifuzz merge emifuzz-out"));
  EXPECT_EQ(emifuzz("merge emifuzz-out --json").json(".cases"), "101");
}

// tests/scripts/slurm-on-loopback has the real scheduler.
TEST_F(Cluster, TheSlurmScriptSubmitsJobsThatRunTheShardsAndMergeThem) {
  home.write("bin/sbatch", R"(#!/bin/bash
    cat >job; tasks=0; [[ $* != *--array=0-1* ]] || tasks='0 1'
    for task in $tasks; do SLURM_ARRAY_TASK_ID=$task bash job >&2 || exit; done; echo '7;cluster')");
  std::filesystem::create_symlink(std::filesystem::absolute("scripts/slurm"), home / "slurm");
  const Result result = shell(R"(chmod +x bin/sbatch
    EMIFUZZ=emifuzz PATH=$PWD/bin:$PATH ./slurm "it's \$HOME" 2 -- toy --lib '1.0:wrong $(x)' --runs 200 --seed 1 >&2 &&
    emifuzz status "it's \$HOME/merged" --json)");
  EXPECT_EQ(result.json("[.cases, .groups, .target.location]"), R"x([400,2,"1.0:wrong $(x)"])x");
  EXPECT_THAT(shell("./slurm out 2 --array=0-9 -- toy").err, HasSubstr("would start as many merges"));
  EXPECT_THAT(shell("./slurm out 2 -- postgres --dsn postgresql://me:secret@/db").err,
              HasSubstr("~/.pgpass"));
}

}  // namespace
}  // namespace emifuzz::tests
