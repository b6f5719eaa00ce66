#include <gtest/gtest.h>

#include "tests/mutators/sql/languages.h"

namespace emifuzz::mutators::sql {
namespace {

TEST(SqlCatalog, SqliteGivesAColumnTheAffinityOfItsTypeName) {
  for (const auto& [definition, affinity] : std::vector<std::pair<std::string, Affinity>>{
           {"(a)", Affinity::blob},
           {"(a BIGINT)", Affinity::integer},
           {"(a FLOATING POINT)", Affinity::integer},
           {"(a varchar(3))", Affinity::text},
           {"(a DOUBLE)", Affinity::real},
           {"(a ANY)", Affinity::numeric},
           {"(a ANY) STRICT", Affinity::blob},
       }) {
    EXPECT_EQ(catalog_of("CREATE TABLE t" + definition, sqlite()).find("T")->columns[0].type.affinity,
              affinity)
        << definition;
  }
}

TEST(SqlCatalog, OnlyAnIntegerPrimaryKeyOfSqliteIsTheRowid) {
  for (const auto& [definition, is_rowid] : std::vector<std::pair<std::string, bool>>{
           {"(a INTEGER PRIMARY KEY)", true},
           {"(a INTEGER, PRIMARY KEY(a DESC))", true},
           {"(a INTEGER PRIMARY KEY DESC)", false},
           {"(a INT PRIMARY KEY)", false},
           {"(a INTEGER, b INTEGER, PRIMARY KEY(a, b))", false},
           {"(a INTEGER PRIMARY KEY) WITHOUT ROWID", false},
       }) {
    EXPECT_EQ(catalog_of("CREATE TABLE t" + definition, sqlite()).find("t")->columns[0].rowid, is_rowid)
        << definition;
    EXPECT_FALSE(catalog_of("CREATE TABLE t" + definition, postgres()).find("t")->has_rowid()) << definition;
  }
}

TEST(SqlCatalog, FollowsAddedColumnsAndViews) {
  const Catalog catalog = catalog_of(R"(
    CREATE TABLE t(a TEXT COLLATE NOCASE, g AS (a)); ALTER TABLE t ADD COLUMN b NOT NULL;
    CREATE VIEW v(x) AS SELECT a FROM t WHERE rowid > 1)",
                                     sqlite());
  const Table& table = *catalog.find("t");
  EXPECT_EQ(table.visible().size(), 3U);
  ASSERT_EQ(table.writable().size(), 2U);
  EXPECT_TRUE(table.writable()[1]->not_null);
  const Table& view = *catalog.find("v");
  EXPECT_EQ(view.columns.at(0).name, "x");
  EXPECT_EQ(view.columns.at(0).type.collation, Collation::nocase);
  EXPECT_EQ(view.footprint.reads, std::vector{&table});
  EXPECT_TRUE(view.footprint.reads_hidden_rowid);
}

TEST(SqlCatalog, KnowsWhenAChangeMayReachOtherRows) {
  for (const auto& [statement, expected] : std::vector<std::pair<std::string, bool>>{
           {"CREATE UNIQUE INDEX i ON t(a)", false},
           {"CREATE TABLE u(b CHECK (b > 0))", false},
           {"CREATE TABLE u(b REFERENCES t)", true},
           {"CREATE TRIGGER g AFTER INSERT ON t BEGIN SELECT 1; END", true},
           {"CREATE RULE that we cannot read", true},
       }) {
    EXPECT_EQ(catalog_of("CREATE TABLE t(a);" + statement, sqlite()).has_side_effects(), expected)
        << statement;
  }
}

TEST(SqlCatalog, KnowsShadowTablesAndHiddenOnes) {
  Catalog catalog = catalog_of("CREATE TABLE t(a); CREATE VIRTUAL TABLE f USING fts5(x)", sqlite());
  EXPECT_TRUE(catalog.is_shadow_table("f_content"));
  EXPECT_FALSE(catalog.is_shadow_table("f_other"));
  EXPECT_FALSE(catalog.is_shadow_table("t_content"));
  EXPECT_FALSE(catalog.hides_a_table());
  catalog.learn(parse_statement("CREATE TEMP TABLE t(b)", catalog.syntax()).tree);
  EXPECT_TRUE(catalog.hides_a_table());
  EXPECT_EQ(catalog.find("t")->columns[0].name, "b");
}

}  // namespace
}  // namespace emifuzz::mutators::sql
