// What a stored finding may have emifuzz load or run. Whatever runs here only leaves a file named "marker".

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "oracles/c/actions.h"
#include "oracles/c/load/load.h"
#include "targets/process/words.h"
#include "tests/fuzzer/session.h"

namespace emifuzz::tests {
namespace {

using targets::process::shell_word;
using targets::process::split_words;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Trust : public Session {
 protected:
  Trust() : Session("emifuzz") {
    home.write("mark.sh", fmt::format("#!/bin/sh\ntouch {}\nexit 1\n", shell_word(here + "/marker")));
    shell("chmod +x mark.sh");
  }

  /// Writes the finding sent/findings/x. `target` holds the members of its target.
  void receive(const std::string& repro_name, const std::string& repro, const std::string& target,
               const std::string& folder = "sent/findings/x", const std::string& stage = "reduced") {
    home.write(folder + "/" + repro_name, repro);
    home.write(folder + "/finding.json",
               fmt::format(R"({{"format": 1, "kind": "crash", "relation": "runs", "stage": "{}",
                               "found_at": "2001-01-01T00:00:00Z", "target": {{"flags": [], {}}}}})",
                           stage, target));
  }

  bool has_run() { return std::filesystem::remove(home / "marker"); }

  void expect_refusal(const std::string& arguments, const std::string& action) {
    const Result result = emifuzz(arguments);
    EXPECT_EQ(result.status, 2) << arguments << result;
    EXPECT_THAT(result.err, AllOf(HasSubstr("--trust"), HasSubstr(action))) << arguments;
    EXPECT_FALSE(has_run()) << arguments;
  }

  const std::string here = home.path();
  const std::string program = "int main(void) { return 0; }\n";
  const std::string wrapped = R"("name": "cc", "flags": ["-O2", "-wrapper", ")" + here + R"(/mark.sh"])";
};

TEST_F(Trust, ALibraryThatCameWithAFindingIsLoadedOnlyIfNamedOrTrusted) {
  home.write(
      "mark.c",
      "#include <stdio.h>\n__attribute__((constructor)) void mark(void) { fopen(\"marker\", \"w\"); }");
  shell(
      "mkdir -p sent/findings/x && cc -shared -fPIC mark.c -o beside.so && cp beside.so "
      "sent/findings/x/in.so");
  for (const std::string& library : std::vector<std::string>{
           here + "/sent/findings/x/in.so", "sent/findings/x/in.so", "beside.so", "/proc/self/cwd/beside.so",
           "/usr/lib/../.." + here + "/beside.so", here + "/beside.so"}) {
    receive("repro.sql", "SELECT 1;",
            R"("name": "sqlite", "location": "/usr/lib/decoy.so", "library": ")" + library + '"');
    expect_refusal("replay sent", "load the code in " + library);
  }
  expect_refusal("reduce sent/findings/x", "beside.so");
  EXPECT_THAT(emifuzz("show sent/findings/x").out, AllOf(HasSubstr("--lib " + here + "/beside.so"),
                                                         HasSubstr("--trust"), Not(HasSubstr("decoy"))));
  EXPECT_EQ(emifuzz("replay sent --lib $(cc -print-file-name=libsqlite3.so.0)").status, 0);
  EXPECT_FALSE(has_run());
  emifuzz("replay sent --trust");
  EXPECT_TRUE(has_run());

  home.write(
      "sent/campaign.json",
      R"({"format": 1, "coverage": "breakpoints", "target": {"name": "sqlite", "library": "./beside.so"}})");
  expect_refusal("coverage sent", "./beside.so");
  receive("repro.sql", "SELECT 1;", R"("name": "postgres", "library": ")" + here + "/sent\"");
  expect_refusal("replay sent", "load the code in " + here + "/sent");
}

TEST_F(Trust, AFreeCommandOrAFlagThatRunsOneIsRefusedByEveryCommand) {
  for (const std::string& compiler :
       {here + "/mark.sh", "sh " + here + "/mark.sh", std::string("sh"), "gcc -B" + here}) {
    receive("repro.c", program, R"("name": "cc", "compiler": ")" + compiler + '"');
    expect_refusal("replay sent", "run the compiler " + compiler);
  }
  receive("repro.c", program, R"("name": "cc", "runner": "sh mark.sh")");
  expect_refusal("bisect sent/findings/x --cc gcc", "run each program with sh mark.sh");

  receive("repro.c", program, wrapped);
  for (const char* arguments :
       {"replay sent --cc gcc", "reduce sent/findings/x --cc gcc", "bisect sent/findings/x --cc gcc",
        "smoke cc --cc gcc --regressions sent --runs 1"})
    expect_refusal(arguments, "-O2 -wrapper " + here + "/mark.sh");
  EXPECT_THAT(emifuzz("export sent/findings/x --format cvise").err, HasSubstr("-wrapper"));
  emifuzz("run cc --cc gcc --known sent --out mark.sh");
  EXPECT_FALSE(has_run());
  emifuzz("replay sent --cc gcc --trust");
  EXPECT_TRUE(has_run());
}

TEST_F(Trust, WhatWaitsInAReceivedCampaignIsRefusedEvenAfterAMerge) {
  home.write("sent/campaign.json", R"({"format": 1, "target": {"name": "cc"}})");
  receive("repro.c", program, wrapped, "sent/pending/x", "pending");
  expect_refusal("run cc --out sent --runs 1", "-wrapper");
  ASSERT_EQ(emifuzz("merge sent --out merged").status, 0);
  expect_refusal("reduce merged", "-wrapper");
}

TEST_F(Trust, TheCommandsOfASpecAreOnlyItsOwnersToReplay) {
  home.write(
      "mine/spec.toml",
      "[[relations]]\nname = 'r'\nsource = ['echo', 'one']\nfollow-up = ['echo', 'two']\nexpect = 'equal'\n");
  const auto as = [&](const std::string& user, const std::string& arguments) {
    return shell(fmt::format("XDG_STATE_HOME=$PWD/{} emifuzz {}", user, arguments));
  };
  const std::string campaign = "run command --spec mine/spec.toml --runs 1 --jobs 1 --out ";
  ASSERT_EQ(as("owner", campaign + "out").status, 1);
  EXPECT_EQ(shell("stat -c %a owner/emifuzz/*").out, "600\n");
  // Without a seal, as from an earlier release, the spec that is still in its place vouches for it.
  EXPECT_EQ(as("other", "replay out").status, 1);
  shell("sed -i s/one/uno/ mine/spec.toml && cp -r out copy");
  EXPECT_EQ(as("owner", "replay copy").status, 1);
  expect_refusal("replay copy", "echo one\necho two");

  shell(
      "sed -i s/one/eno/ copy/findings/*/repro.toml && mkdir -p copy/corpus && cp copy/findings/*/repro.toml "
      "copy/corpus");
  EXPECT_THAT(as("owner", "replay copy").err, HasSubstr("echo eno"));
  EXPECT_THAT(as("owner", campaign + "copy").err, HasSubstr("copy/corpus: is not known to be yours"));
  EXPECT_EQ(as("owner", "reduce --trust copy/findings/*").status, 1);
  EXPECT_EQ(as("owner", "replay copy").status, 2);
}

TEST_F(Trust, AFindingWithoutASealMayLoadALibraryThatWasThereBeforeIt) {
  shell("cp " +
        shell_word(std::filesystem::absolute(EMIFUZZ_BUILD_DIR "/tests/libfaulty_sqlite.so").native()) +
        " mine.so");
  receive("repro.sql", "SELECT 1;", R"("name": "sqlite", "library": ")" + here + "/mine.so\"");
  const auto replay_if_found_at = [&](const std::string& time) {
    return shell(
               fmt::format(
                   R"(f=sent/findings/x/finding.json; jq --arg t $(date -ud {} +%FT%TZ) '.found_at = $t' $f >new
                                cp new $f; emifuzz replay sent)",
                   time))
        .status;
  };
  EXPECT_EQ(replay_if_found_at("yesterday"), 2);
  EXPECT_EQ(replay_if_found_at("tomorrow"), 2);
  EXPECT_EQ(replay_if_found_at("@$(stat -c %Z mine.so)"), 0);
  // The folder was here when the failure was found, and the library is built again after that.
  shell("sleep 1 && touch mine.so");
  if (shell("stat -c %W sent").out != "0\n") EXPECT_EQ(replay_if_found_at("@$(stat -c %W sent)"), 0);
}

TEST_F(Trust, AStrangersProgramRunsOnlyWhereItIsIsolated) {
  receive("repro.c", program, R"("name": "cc", "compiler": "gcc -std=c11", "flags": ["-O2", "-fno-inline"])");
  if (emifuzz("doctor command").out.find("no network") != std::string::npos)
    EXPECT_EQ(emifuzz("replay sent").status, 0);
  shell("mkdir bin && ln -s /bin/false bin/bwrap");
  const Result result = shell("PATH=$PWD/bin:$PATH emifuzz replay sent");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("bubblewrap does not work here"));
}

TEST_F(Trust, ACaseThatIsOnlyCompiledRunsNothingThatItsFlagsName) {
  home.write("mark.c",
             "int creat(const char *, int);\n__attribute__((constructor)) void mark(void) { creat(\"" + here +
                 "/marker\", 0600); }\n");
  receive("repro.c", "#pragma emifuzz compile_only\nint x;\n",
          R"("name": "cc", "compiler": "gcc", "flags": ["-O2", "-Lsent", "-l:mark.o"])");
  shell("gcc -c mark.c -o sent/mark.o && mkdir bin && ln -s /bin/false bin/bwrap");
  EXPECT_EQ(shell("PATH=$PWD/bin:$PATH emifuzz replay sent").status, 0);
  EXPECT_FALSE(std::filesystem::exists(home / "marker"));
}

TEST(SafeFlags, AreOnlyThoseThatNameNothingToRunLoadOrWrite) {
  for (const char* flags :
       {"-trigraphs -O3 -g -march=x86-64-v3 -fno-tree-vrp -flto -fprofile-use -fPIC -m32 -static -Wall",
        "-std=gnu11 -DN=3 -D M -I/usr/include -isystem /opt/include --target=aarch64-linux-gnu",
        "-fvect-cost-model=unlimited --param=a-b=2 --param a=1 -mllvm -slp-threshold=-99",
        "-lz -L /opt/lib /opt/libz.so.1 -Wl,-rpath,/opt/lib"})
    EXPECT_EQ(oracles::c::first_unsafe_flag(split_words(flags)), std::nullopt) << flags;
  for (const char* flags : {"-wrapper x",
                            "-fplugin=x",
                            "-fplugin=/x.so",
                            "-fpass-plugin=x",
                            "-B/x",
                            "-B x",
                            "-specs=x",
                            "--specs x",
                            "@x",
                            "-Xclang -load",
                            "-Wl,-plugin,x",
                            "-Wl,-E,-plugin=x",
                            "-Wl,-rpath,@x",
                            "-Wa,@x",
                            "-Wp,-MD,x",
                            "-fuse-ld=x",
                            "--ld-path=x",
                            "--config x",
                            "--config=x",
                            "-o x",
                            "-ox",
                            "-MFx",
                            "-D@x",
                            "-L @x",
                            "-l -fplugin=x",
                            "-L",
                            "-mllvm",
                            "-mllvm -load=x.so",
                            "-mllvm=-load=x",
                            "-fx -mllvm -wrapper /x.so",
                            "-fdump-tree-all=/x",
                            "-fprofile-generate=/x",
                            "--sysroot=/x",
                            "--gcc-toolchain=/x",
                            "x.c",
                            "'-O2\n'"})
    EXPECT_NE(oracles::c::first_unsafe_flag(split_words(flags)), std::nullopt) << flags;
}

TEST(SafeFlags, BindWhatACaseStatesOfItself) {
  EXPECT_NO_THROW(oracles::c::read_project(R"(#pragma emifuzz link "-L" "/opt/lib" "-lz")"));
  for (const std::string flags : {R"("-L" "@x")", R"("-l" "-fplugin=x" "-fplugin=x")"})
    EXPECT_THROW(oracles::c::read_project("#pragma emifuzz link " + flags), mutators::c::InputError) << flags;
}

}  // namespace
}  // namespace emifuzz::tests
