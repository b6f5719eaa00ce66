// Every mutator has a file in tests/mutators/c/transforms/ that says where it must not apply.
//
// The first line gives the mutator's mark, which tests/oracles/c/mutators_test.cpp explains. Each further
// paragraph is a case, and begins with a comment that says why the mutator must decline. A case holds two
// programs:
//
//     `x++;`             Backticks enclose the node in question.
//     «twin→refused»     The mutator must apply to the node with the first text, and must not with the
//     second.
//     // writes: REGEX   The mutator applies to both, but only the twin may get a rewrite that matches.
//
// Every statement ran and every integer was 1, unless /*dead*/ or /*any sign*/ stands right before it.
// /*plain C*/ and /*other files*/ describe the compiler and the rest of the program. A program is its own
// donor.

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <llvm/ADT/StringRef.h>

#include "mutators/c/frontend/tokens.h"
#include "mutators/c/mutator.h"
#include "targets/cc/messages.h"
#include "tests/mutators/c/support.h"

namespace emifuzz::mutators::c {
namespace {

constexpr std::string_view kCaseFolder = "tests/mutators/c/transforms";

std::string with_choice(llvm::StringRef text, bool is_twin) {
  std::string program;
  while (!text.empty()) {
    const auto [plain, rest] = text.split("«");
    const auto [choice, after] = rest.split("»");
    program += plain.str() + (is_twin ? choice.split("→").first : choice.split("→").second).str();
    text = after;
  }
  return program;
}

Profile profile_from_comments(const Program& program) {
  const auto follows = [&](NodeId id, std::string_view comment) {
    return llvm::StringRef(program.text).take_front(program[id].range.begin).rtrim().ends_with(comment);
  };
  Profile profile;
  for (const NodeId site : place_probes(program, ProbeDepth::expressions).sites) {
    bool is_dead = false;
    for (NodeId id = site; id != kNone; id = program[id].parent) is_dead |= follows(id, "/*dead*/");
    if (!is_expression(program[site].kind)) {
      profile.reached[site] = !is_dead;
    } else if (!is_dead) {
      profile.values[site] = {follows(site, "/*any sign*/") ? -1 : 1, 1};
    }
  }
  return profile;
}

/// Returns what the mutator writes for the marked node with many seeds, or nothing if it declines.
std::vector<Step> steps_at_mark(const Mutator& mutator, llvm::StringRef text) {
  const auto [before, rest] = text.split('`');
  const auto [marked, after] = rest.split('`');
  Program program = parsed(before.str() + marked.str() + after.str());
  program.has_other_files = text.contains("/*other files*/");
  const auto is_marked = [&, begin = before.size() + marked.find_first_not_of(' '),
                          end = before.size() + marked.size()](NodeId id) {
    return program[id].range.begin == begin && program[id].range.end == end;
  };
  EXPECT_TRUE(std::ranges::any_of(program.all(), is_marked)) << "the backticks enclose no node";

  const Analyses analyses(program);
  const Profile profile = profile_from_comments(program);
  const Facts facts = analyses.with(profile, program, !text.contains("/*plain C*/"));
  std::vector<Step> steps;
  for (const NodeId site : sites_of(mutator, facts, program.functions())) {
    for (std::uint64_t seed = 0; seed < 64 && is_marked(site); ++seed) {
      Random random(seed);
      steps.push_back(make_step(mutator.name, program, site, mutator.rewrite(facts, site, random)));
    }
  }
  if (!steps.empty()) EXPECT_EQ(try_parse(Rewritten(program, {steps.front()}).text()).error, "");
  return steps;
}

std::vector<std::string> mutator_names() {
  std::vector<std::string> names;
  for (const Mutator* mutator : all_mutators()) names.emplace_back(mutator->name);
  return names;
}

class CPrecondition : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Each, CPrecondition, testing::ValuesIn(mutator_names()), [](const auto& info) {
  std::string name = info.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST_P(CPrecondition, RefusesEachCaseAndTakesItsTwin) {
  const std::string path = fmt::format("{}/{}.txt", kCaseFolder, GetParam());
  const std::string file = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
  llvm::StringRef rest = llvm::StringRef(file).split("\n\n").second;
  ASSERT_FALSE(rest.empty()) << path << " must say where the mutator does not apply";
  for (; !rest.empty(); rest = rest.split("\n\n").second) {
    const llvm::StringRef text = rest.split("\n\n").first;
    const std::string wanted = targets::cc::capture(text, "^// writes: (.*)");
    for (const bool is_twin : {true, false}) {
      const std::string program = with_choice(text, is_twin);
      SCOPED_TRACE(program);
      const std::vector<Step> steps = steps_at_mark(*mutator_named(GetParam()), program);
      const auto matches = [&](const Step& step) {
        return !targets::cc::capture(step.rewrite.pattern + " " + step.rewrite.support, "(" + wanted + ")")
                    .empty();
      };
      EXPECT_EQ(!steps.empty(), is_twin || !wanted.empty());
      if (!wanted.empty()) EXPECT_EQ(std::ranges::any_of(steps, matches), is_twin);
    }
  }
}

TEST(CPreconditions, AreAllOfListedMutators) {
  for (const auto& entry : std::filesystem::directory_iterator(kCaseFolder))
    EXPECT_NE(mutator_named(entry.path().stem().native()), nullptr) << entry.path();
}

}  // namespace
}  // namespace emifuzz::mutators::c
