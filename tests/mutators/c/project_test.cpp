// Programs of several files, and what is done to their text before and after they are parsed.

#include "mutators/c/project.h"

#include <gmock/gmock.h>

#include "mutators/c/experiments/experiments.h"
#include "mutators/c/frontend/preprocessed.h"
#include "mutators/c/reduction/cut.h"
#include "mutators/c/reduction/linking.h"
#include "tests/mutators/c/support.h"

namespace emifuzz::mutators::c {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(Project, SurvivesAsOneText) {
  std::string bytes;
  for (int code = 0; code < 256; ++code) bytes += {static_cast<char>(code), '7'};
  const Project project{.sources = {{"int main(void) {}\n", {"-std=c99"}}, {"int other;\n", {"-fwrapv"}}},
                        .objects = {{"part.o", bytes}},
                        .link_flags = {"-lz"},
                        .runs = {{{"a b", "", "<", "\"\\"}, bytes}, {}, {{"only"}, ""}},
                        .data = {{"in put/?\?/table", bytes + "\n#pragma emifuzz source\n"}},
                        .waivers = {"alignment"},
                        .has_own_baseline = true};
  EXPECT_EQ(Project::from_text(project.to_text()), project);
  EXPECT_TRUE(try_parse(project.to_text()).program);
}

TEST(Project, OfOneFileIsThatFile) {
  const std::string text = "/*\n#pragma emifuzz source\n*/\r\nint main(void) {}";
  EXPECT_EQ(Project::from_text(text), Project{.sources = {{text}}});
  EXPECT_EQ(Project::from_text(text).to_text(), text);
}

TEST(Project, ReadsTheRunsOfFormatOne) {
  EXPECT_EQ(
      Project::from_text("int main(void) {}\n#pragma emifuzz run \"-l\" \"two words\" < \"in\\n\"\n").runs,
      (std::vector<c::Run>{{{"-l", "two words"}, "in\n"}}));
}

TEST(Project, KeepsItsDataInItsOwnFolder) {
  EXPECT_THROW(Project::from_text("#pragma emifuzz data \"/tmp/x\" \"1\"\n"), InputError);
}

TEST(Preprocessed, KeepsEachTokensFileAndLine) {
  const Parsed result =
      try_parse(from_preprocessed("# 0 \"a.c\"\n# 1 \"lib.h\" 1 3 4\nint g;\n# 40 \"a.c\" 2\nint f(void) {\n "
                                  " return\n# 41 \"a.c\" 3 4\n  0\n"
                                  "# 41 \"a.c\"\n  ;\n}\nint h = missing;\n"));
  EXPECT_EQ(result.error_location.file, "a.c");
  EXPECT_EQ(result.error_location.line, 43U);
}

TEST(CompilerMacros, CanBeWrittenIntoTheText) {
  const std::string text =
      "#ifdef __clang__\nint by_clang;\n#else\nint by_other = __GNUC__;\n#endif\nint last;\n";
  ASSERT_TRUE(leaves_choices(text));
  EXPECT_FALSE(leaves_choices("#define N 2\nint a[N];"));
  const Program program = parsed(with_choices(text, {.branches = {1}, .macros = {{"__GNUC__", "12"}}}));
  std::vector<std::string> names;
  for (const Symbol& symbol : program.symbols) names.push_back(symbol.name);
  EXPECT_THAT(names, ElementsAre("by_other", "last"));
}

TEST(DeadCodeCuts, LeaveOnlyWhatRan) {
  const Program program = parsed(
      "int g(int); int f(int n) { if (n) g(-1); if (g(2)) g(-3); if (n) g(-4); else g(5);\n"
      "switch (n) { case 6: g(-6); case 0: g(7); default: g(8); } return n; }");
  Profile profile;
  for (const NodeId id : program.all())
    if (program[id].is_statement) profile.reached[id] = !program.text_of(id).starts_with("g(-");
  const Cut cut = united(dead_code_cuts(program, profile, program.functions().front()));
  EXPECT_EQ(without_spaces(apply_edits(program.text, cut)),
            "intg(int);intf(intn){g(2);g(5);switch(n){case0:g(7);default:g(8);}returnn;}");
}

TEST(Linking, FindsWhatMainNeedsAndJoinsTheFiles) {
  const std::string shared = "struct pair { int a, b; }; int sum(struct pair);\n";
  const Program first =
      parsed(shared + "static int step = 1; int main(void) { return sum((struct pair){step, 2}); }");
  const Program second =
      parsed(shared +
             "static long step = 5; int scale(void) { return step; }\n"
             "int sum(struct pair p) { return p.a + scale(); } int spare(void) { return 0; }");
  EXPECT_THAT(external_references(first), ElementsAre("sum"));
  EXPECT_THAT(external_definitions(second), ElementsAre("scale", "spare", "sum"));
  const std::vector<const Program*> files = {&first, &second};
  EXPECT_THAT(needed_externals(files), ElementsAre("main", "scale", "sum"));
  const Program joined = parsed(join(files));
  EXPECT_THAT(external_references(joined), testing::IsEmpty());
  EXPECT_THAT(without_spaces(joined.text),
              testing::AllOf(HasSubstr("intstep=1"), Not(HasSubstr("longstep="))));
}

}  // namespace
}  // namespace emifuzz::mutators::c
