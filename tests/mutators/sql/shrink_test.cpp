#include <gtest/gtest.h>

#include "mutators/sql/shrink/dependencies.h"
#include "mutators/sql/shrink/passes.h"
#include "mutators/sql/syntax/parser.h"

namespace emifuzz::mutators::sql {
namespace {

TEST(SqlDependencies, ATableGoesWithAllThatNeedsIt) {
  const std::vector<Node> statements = parse_script(R"(
    CREATE TABLE t(a); CREATE TABLE u(b); INSERT INTO T VALUES (1); CREATE INDEX i ON t(a);
    CREATE VIEW v AS SELECT a FROM t; CREATE VIEW w AS SELECT * FROM v, u; INSERT INTO u VALUES (2);)");
  EXPECT_EQ(print_script(without_dependents(statements, 0, 1)),
            "CREATE TABLE u(b);\nINSERT INTO u VALUES (2);\n");
  EXPECT_EQ(without_dependents(statements, 3, 4).size(), statements.size() - 1);
}

TEST(SqlShrinker, KeepsOnlyTheItemsOfASettingThatTheFailureNeeds) {
  for (const std::string needed : {"first", "second", "third"}) {
    const Specimen smallest = shrink(
        {parse_script("SET off = 'first,second,third'"), parse_statement("SELECT 1").tree, 1, {}},
        [&](const Specimen& candidate) {
          return print_script(candidate.set_up()).find(needed) != std::string::npos;
        },
        [] { return false; });
    EXPECT_EQ(print_script(smallest.set_up()), "SET off = '" + needed + "';\n");
  }
}

}  // namespace
}  // namespace emifuzz::mutators::sql
