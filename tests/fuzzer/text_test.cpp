// Text from a target or a finding stays text, wherever it is shown.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "oracles/markdown.h"
#include "oracles/printable.h"
#include "tests/fuzzer/session.h"

namespace emifuzz::tests {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// These are ESC, U+009B and U+202E.
constexpr const char* kControls = "\x1b\xc2\x9b\xe2\x80\xae";  // NOLINT(misc-misleading-bidirectional)

class Text : public Session {
 protected:
  Text() : Session("emifuzz") {}

  void write_finding(const std::string& target, const std::string& repro_name, const std::string& repro) {
    home.write(target + "/findings/x/" + repro_name, repro);
    home.write(
        target + "/findings/x/finding.json",
        fmt::format(R"({{"format": 1, "kind": "crash", "relation": "runs", "title": "{0}", "actual": "{0}",
                    "blame": "{0}", "target": {{"name": "{1}", "version": "{0}", "flags": []}}}})",
                    R"(<img src=x> [a](b) \u001b\u009b\u202e)", target));
  }

  static auto is_harmless() {
    return AllOf(Not(HasSubstr("\x1b")), Not(HasSubstr("\xc2\x9b")),
                 Not(HasSubstr(std::string(kControls).substr(3))));
  }
};

TEST_F(Text, ControlsReachNeitherAPipeNorAPageNorAHeading) {
  write_finding("cc", "repro.c", fmt::format("int main(void) {{ /* {} */ }}\n", kControls));
  write_finding("sqlite", "repro.sql", fmt::format("-- expect: runs\n-- source\nSELECT '{}';\n", kControls));
  for (const char* target : {"cc", "sqlite"}) {
    for (const char* command :
         {"emifuzz findings $t", "emifuzz show x --out $t", "emifuzz show x --out $t --json",
          "emifuzz export x --out $t", "emifuzz report $t && cat $t/report.html"}) {
      const Result result = shell(fmt::format("t={}; {}", target, command));
      EXPECT_THAT(result.out + result.err, AllOf(is_harmless(), HasSubstr("\\u202e"))) << command;
    }
    const std::string report = fmt::format("emifuzz export x --out {}", target);
    EXPECT_THAT(shell(report + " | head -1").out,
                AllOf(HasSubstr(R"(\<img src=x\> \[a\](b))"), Not(HasSubstr(" <img"))));
    EXPECT_THAT(shell(report + " | grep '| base64 -d$' | head -1 | sh").out, HasSubstr(kControls));
  }
}

TEST_F(Text, AProgramThatIsPrintedToBeSavedStaysTheSame) {
  write_finding("cc", "repro.c", fmt::format("char *text = \"{}\";\n", kControls));
  EXPECT_THAT(emifuzz("export x --out cc --format dejagnu").out, HasSubstr(kControls));
}

TEST_F(Text, ACommandsOutputIsNotShownAsSql) {
  home.write(
      "tab.toml",
      "[[relations]]\nname = 'r'\nsource = ['printf', '1\\ta']\nfollow-up = ['echo']\nexpect = 'equal'\n");
  EXPECT_THAT(emifuzz("check command tab.toml").out, HasSubstr(R"(('1\ta'))"));
}

TEST(Printable, KeepsLettersOfAnyScriptAndEscapesTheRest) {
  EXPECT_EQ(oracles::printable("é 語\t😀\n"), "é 語\t😀\n");
  EXPECT_EQ(oracles::printable(std::string(kControls) + "\x9b\r\x7f\xe2\x80"),
            R"(\x1b\u009b\u202e\x9b\x0d\x7f\xe2\x80)");
}

TEST(Markdown, MakesNoLinkOfAnAddressAndNoFenceOfALanguage) {
  EXPECT_EQ(oracles::prose("https://a.b www.c.d\nin_pass _x_"), R"(https\://a.b www\.c.d in_pass \_x\_)");
  EXPECT_EQ(oracles::fenced("c`\n", "```"), "````\n```\n````\n");
}

}  // namespace
}  // namespace emifuzz::tests
