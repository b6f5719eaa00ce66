#include <unistd.h>

#include <gmock/gmock.h>

#include "corpus/finding_store.h"
#include "fuzzer/report/html/highlight.h"
#include "tests/corpus/sample.h"
#include "tests/fuzzer/session.h"

namespace emifuzz::tests {
namespace {

using testing::HasSubstr;

TEST(Highlighter, MarksTokensAndEscapesAll) {
  const fuzzer::report::Highlighter sql({"--", "SELECT AS"});
  EXPECT_EQ(sql.html("SELECT 1<ASa, '--\\' -- <x>\n/* é"),
            "<b>SELECT</b> <u>1</u>&lt;ASa, <u>'--\\'</u> <i>-- &lt;x&gt;</i>\n<i>/* é</i>");
  EXPECT_EQ(fuzzer::report::Highlighter({"//", "", true}).html(R"("\"" x '\)"),
            R"(<u>&quot;\&quot;&quot;</u> x <u>'\</u>)");
}

class Page : public Session {
 protected:
  Page() : Session("tests/emifuzz_toy") {}

  /// Loads the page into a frame of this width, and returns what a script there makes of it.
  std::string evaluate(int width, const std::string& expression) {
    home.write("probe.html",
               "<iframe src='emifuzz-out/report.html' width=" + std::to_string(width) +
                   " onload='const page = this.contentDocument, all = s => [...page.querySelectorAll(s)];"
                   "document.body.textContent = JSON.stringify(" +
                   expression + ")'></iframe>");
    const Result result = shell(
        "HOME=$PWD TMPDIR=$PWD chromium --headless --disable-gpu --disable-quic --no-first-run "
        "--disable-background-networking "
        "--disable-component-update --disable-sync --user-data-dir=profile --allow-file-access-from-files " +
        std::string(geteuid() == 0 ? "--no-sandbox " : "") +
        "--dump-dom probe.html | xmllint --html --xpath 'string(//body)' -");
    EXPECT_EQ(result.status, 0) << result;
    return result.json(".");
  }
};

TEST_F(Page, ShowsCaseTextAsTextAndFitsANarrowWindow) {
  emifuzz("run toy --lib 1.0:wrong,raw --runs 500 --jobs 1 --seed 1");
  corpus::Finding hostile =
      sample_finding("a", "\"><img src=x>", "</pre><script>x</script>" + std::string(300, 'w') + "\n");
  hostile.title = hostile.blame = hostile.caught_by = "<img src=x>";
  corpus::add_finding(home / "emifuzz-out", hostile);
  EXPECT_THAT(emifuzz("report").out, HasSubstr("emifuzz-out/report.html"));
  EXPECT_EQ(evaluate(340, R"([
      all("script, img, link").length, all("svg polyline").filter(line => line.points.length > 1).length,
      all("details").length, all(".matrix td[title]").length, all("ins").length,
      all("pre").some(code => code.textContent.startsWith("\x3c/pre>\x3cscript>x")),
      page.documentElement.scrollWidth <= page.documentElement.clientWidth])"),
            "[0,3,3,3,3,true,true]");
}

TEST_F(Page, AMereFolderOfFindingsHasOneToo) {
  corpus::add_finding(home / "bugs", sample_finding("a"));
  EXPECT_EQ(emifuzz("report bugs --to site/index.html").status, 0);
  EXPECT_THAT(corpus::read_file(home / "site/index.html"), HasSubstr("trouble with 13"));
  EXPECT_EQ(emifuzz("report bugs --to site").status, 2);
}

}  // namespace
}  // namespace emifuzz::tests
