// These tests say what `--db`, `--baseline` and `--keep-going` do on the engines with sorts.

#include <filesystem>

#include <gmock/gmock.h>

#include "oracles/sql/systems.h"
#include "targets/duckdb/engine.h"
#include "targets/unavailable.h"
#include "tests/oracles/sql/bench.h"
#include "tests/planted/releases.h"
#include "tests/planted/sqlite/engines.h"
#include "tests/temporary_folder.h"

namespace emifuzz::oracles::sql {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

constexpr std::string_view kShopDump = R"(--
-- PostgreSQL database dump
--

\restrict k3y
SET transaction_timeout = 0;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
CREATE SCHEMA audit;
CREATE TYPE public.size AS ENUM ('small', 'large');
CREATE FUNCTION public.twice(n integer) RETURNS integer LANGUAGE plpgsql AS $$BEGIN RETURN 2 * n; END;$$;
ALTER FUNCTION public.twice(n integer) OWNER TO keeper;
CREATE TABLE public.shop (id integer NOT NULL, name character varying(20), size public.size);
ALTER TABLE public.shop ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (SEQUENCE NAME public.shop_id_seq);
CREATE TABLE public.sale (shop_id integer, at timestamp without time zone, price numeric(6,2));
CREATE TABLE audit.log (line text);
COPY public.shop (id, name, size) FROM stdin;
1	Corner\tshop	small
2	\N	large
\.
COPY public.sale (shop_id, at, price) FROM stdin;
1	2024-01-01 10:00:00	2.50
1	2024-01-02 10:00:00	4.00
2	\N	\N
\.
SELECT pg_catalog.setval('public.shop_id_seq', 2, true);
ALTER TABLE ONLY public.shop ADD CONSTRAINT shop_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sale ADD CONSTRAINT sold FOREIGN KEY (shop_id) REFERENCES public.shop(id);
GRANT SELECT ON TABLE public.shop TO visitor;

--
-- PostgreSQL database dump complete
--
)";

class TypedUserData : public testing::Test {
 protected:
  Domain open_with_dump(std::string_view text, const EngineKind& kind = postgres_kind()) {
    options.arguments.push_back({&kDatabaseOption, folder.write("dump.sql", std::string(text))});
    return open_domain(kind, options);
  }

  static Report check(const Domain& domain, const std::string& text) {
    return domain.checker->check({"q.sql", text}, {.effort = Effort::exhaustive, .variants = 6});
  }

  static std::string with(std::string_view dump, std::string_view text, std::string_view other) {
    return std::string(dump).replace(dump.find(text), text.size(), other);
  }

  tests::TemporaryFolder folder;
  DomainOptions options;
};

TEST_F(TypedUserData, ADumpOfPostgresIsCheckedAsItIs) {
  const Domain domain = open_with_dump(kShopDump);
  // The division fails unless the rows are those of the dump.
  const Report report = check(domain, R"(
    SELECT name, twice(id), sum(price) FROM shop JOIN sale ON id = shop_id WHERE size < 'large' GROUP BY id;
    SELECT 1 / count(*) FROM shop WHERE name = E'Corner\tshop';
    SELECT * FROM audit.log;
    INSERT INTO shop(name) VALUES ('new');
    SELECT 1 / count(*) FROM shop WHERE id = 3;
    SELECT name FROM shop WHERE id = $1)");
  EXPECT_EQ(report.refusal, std::nullopt);
  EXPECT_EQ(report.checked, 5U);
  EXPECT_TRUE(report.failures.empty());
  EXPECT_EQ(check(domain, "SELECT 1 / (3 - count(*)) FROM shop").checked, 1U);
}

TEST_F(TypedUserData, ACampaignOnADumpGeneratesValidQueriesThatFollowItsKeys) {
  options.in_process = true;
  const Domain domain = open_with_dump(kShopDump);
  std::string all;
  std::map<std::string, std::uint64_t> total;
  for (std::uint64_t seed = 0; seed < 15; ++seed) {
    mutators::Random random(seed);
    const std::string text = domain.generator->generate(random);
    for (const auto& [name, count] :
         domain.checker->check({"case.sql", text}, {Effort::sample, seed}).counters)
      total[name] += count;
    all += text;
  }
  EXPECT_LT(10 * total["statements.failed"], total["statements"]);
  EXPECT_THAT(all, testing::ContainsRegex("shop_id = a[0-9]+.id"));
}

TEST_F(TypedUserData, ADamagedDumpIsRefusedWithItsLine) {
  const auto refusal = [&](const std::string& dump, const char* cause) {
    options = {};
    EXPECT_THAT([&] { open_with_dump(dump); }, ThrowsMessage<targets::Unavailable>(HasSubstr(cause)));
  };
  refusal(with(kShopDump, "4.00", "four"), "dump.sql:23: invalid input syntax for type numeric");
  refusal(std::string(kShopDump.substr(0, kShopDump.find("GRANT"))),
          "dump.sql:28: the dump ends before its last line");
  refusal("PGDMP", "pg_restore");
}

constexpr std::string_view kMysqlShopDump = R"(/*M!999999\- enable the sandbox mode */
-- MariaDB dump 10.19
/*!40101 SET NAMES utf8mb4 */;
/*!40014 SET @OLD_FOREIGN_KEY_CHECKS=@@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS=0 */;
CREATE DATABASE /*!32312 IF NOT EXISTS*/ `store`;
USE `store`;
CREATE TABLE `sale` (`shop_id` int(11) DEFAULT NULL, `price` decimal(6,2), CONSTRAINT `sold` FOREIGN KEY (`shop_id`) REFERENCES `shop` (`id`)) ENGINE=InnoDB;
LOCK TABLES `sale` WRITE;
/*!40000 ALTER TABLE `sale` DISABLE KEYS */;
INSERT INTO `sale` VALUES (1,2.50),(1,4.00),(2,NULL);
UNLOCK TABLES;
CREATE TABLE `shop` (`id` int(11) NOT NULL AUTO_INCREMENT, `name` varchar(20), `logo` blob, PRIMARY KEY (`id`)) DEFAULT CHARSET=utf8mb4;
INSERT INTO `shop` VALUES (1,'Zoë\'s; /*!x*/','\0BYTES'),(2,NULL,NULL);
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 DEFINER=`keeper`@`%`*/ /*!50003 TRIGGER opened AFTER INSERT ON shop FOR EACH ROW BEGIN
  IF NEW.id > 0 THEN INSERT INTO sale VALUES (NEW.id, 0); END IF; END */;;
DELIMITER ;
/*!50001 CREATE ALGORITHM=UNDEFINED */ /*!50013 DEFINER=`keeper`@`localhost` SQL SECURITY DEFINER */
/*!50001 VIEW `totals` AS select `shop_id` AS `id`,sum(`price`) AS `total` from `sale` group by `shop_id` */;
/*!50001 CREATE VIEW `best` AS select `id` from `totals` where `total` > 1 */;
/*!40014 SET FOREIGN_KEY_CHECKS=@OLD_FOREIGN_KEY_CHECKS */;
-- Dump completed on 2024-01-01
)";

TEST_F(TypedUserData, ADumpOfMysqlIsCheckedAsItIs) {
  // A dump has the bytes of a blob as they are, among its UTF-8.
  const Domain domain = open_with_dump(with(kMysqlShopDump, "BYTES", "\xff\xfe"), mariadb_kind());
  // Each scalar subquery has two rows, which is an error, unless the data are those of the dump.
  const Report report = check(domain, R"(
    SELECT name, total FROM shop JOIN totals USING (id) WHERE id IN (SELECT id FROM best);
    SELECT (SELECT 0 UNION SELECT 1 - count(*) FROM shop WHERE name = 'Zoë''s; /*!x*/' AND hex(logo) = '00FFFE');
    INSERT INTO shop(name) VALUES ('new');
    SELECT (SELECT 4 UNION SELECT count(*) FROM sale))");
  EXPECT_EQ(report.refusal, std::nullopt);
  EXPECT_EQ(report.checked, 3U);
  EXPECT_TRUE(report.failures.empty());

  options = {};
  EXPECT_THAT(
      [&] { open_with_dump(kMysqlShopDump.substr(0, kMysqlShopDump.find("DELIMITER")), mariadb_kind()); },
      ThrowsMessage<targets::Unavailable>(HasSubstr("dump.sql:13: the dump ends before its last line")));
  options = {};
  EXPECT_THAT(
      [&] { open_with_dump(with(kMysqlShopDump, "from `totals`", "from `other`"), mariadb_kind()); },
      ThrowsMessage<targets::Unavailable>(HasSubstr("dump.sql:20: Table 'test.other' doesn't exist")));
}

TEST_F(TypedUserData, KeepGoingCountsWhatTheEngineRefuses) {
  const std::string queries = "SELECT missing FROM shop;\nSELECT id FROM shop";
  EXPECT_THAT(check(open_with_dump(kShopDump), queries).refusal,
              testing::Optional(HasSubstr("q.sql:1: column \"missing\"")));
  options = {.arguments = {{&kKeepGoingOption}}};
  const Report report = check(open_with_dump(with(kShopDump, "CREATE SCHEMA", "CREATE NONSENSE")), queries);
  EXPECT_EQ(report.refusal, std::nullopt);
  EXPECT_EQ(report.counters.at("queries"), 1U);
  EXPECT_EQ(report.checked, 1U);
  EXPECT_THAT(report.notes, AllOf(Contains(HasSubstr("refused: 1, first q.sql:1")),
                                  Contains(HasSubstr("--db that the engine refused: 2"))));
}

TEST_F(TypedUserData, ADifferenceFromTheBaselineIsReportedReduced) {
  EngineKind two_releases = postgres_kind();
  two_releases.load = [](const DomainOptions& chosen) {
    Release release = postgres_kind().load({});
    if (!chosen.release) return release;
    release.open_engine = [open = release.open_engine](bool in_process) {
      return std::make_unique<tests::MisreadingEngine>(open(in_process),
                                                       tests::Misreading{"ceil(", "floor("});
    };
    return release;
  };
  options.arguments = {{&kBaselineOption, "old"}};
  const Domain domain = open_with_dump(kShopDump, two_releases);
  const Report same = check(domain, "SELECT name, floor(price) FROM shop JOIN sale ON id = shop_id");
  EXPECT_EQ(count_of(same, Outcome::holds, kBaselineRelation), 1);
  EXPECT_TRUE(same.failures.empty());

  const Report differs = check(domain, "\nSELECT name, ceil(price) FROM shop JOIN sale ON id = shop_id");
  ASSERT_EQ(differs.failures.size(), 1U);
  EXPECT_THAT(differs.failures[0].repro,
              AllOf(HasSubstr("same-on-baseline"), HasSubstr("ceil("), Not(HasSubstr("JOIN"))));
  EXPECT_THAT(differs.notes, Contains(HasSubstr("line 2 has another result")));
  EXPECT_EQ(
      domain.checker->check({"repro.sql", differs.failures[0].repro}, {Effort::as_written}).failures.size(),
      1U);

  // Neither of these has one right result on both.
  for (const char* open :
       {"CREATE TABLE r AS SELECT random() AS x; SELECT x FROM r", "SELECT ceil(price) FROM sale LIMIT 1"})
    EXPECT_TRUE(check(domain, open).failures.empty()) << open;
}

TEST_F(TypedUserData, ADuckdbDatabaseAndItsExportAreCopiedAndNeverWritten) {
  if (!std::filesystem::exists(tests::kDuckdb)) GTEST_SKIP() << "no DuckDB";
  const std::string file = folder / "app.duckdb";
  const std::string exported = folder / "export";
  {
    targets::duckdb::Engine writer(targets::duckdb::Library::load(tests::kDuckdb), {},
                                   targets::duckdb::Engine::Statements::own);
    const std::vector<std::string> statements = {
        "ATTACH '" + file + "' AS app",
        "USE app",
        "CREATE TYPE size AS ENUM ('small', 'large')",
        "CREATE TABLE t(id INT PRIMARY KEY, s TEXT, l INT[], z size, twice INT AS (2 * id))",
        "INSERT INTO t VALUES (1, '', [1, NULL], 'small'), (2, NULL, NULL, NULL)",
        R"(INSERT INTO t VALUES (3, 'a,"b' || chr(39) || chr(10), [], 'large'))",
        "CREATE VIEW v AS SELECT * FROM t",
        "EXPORT DATABASE '" + exported + "'"};
    for (const Result& result : writer.execute(statements, kPatientLimits))
      ASSERT_TRUE(result.ok()) << result.message;
  }
  const std::string before = text_of_file(file);
  for (const std::string& path : {file, exported}) {
    const Domain domain =
        open_domain(duckdb_kind(), {.release = tests::kDuckdb, .arguments = {{&kDatabaseOption, path}}});
    // The cast fails unless the rows are as they were written.
    EXPECT_EQ(
        check(
            domain,
            R"(SELECT CAST(CASE WHEN list(v ORDER BY id) = [(1, '', [1, NULL], 'small', 2), (2, NULL, NULL, NULL, 4),
      (3, 'a,"b' || chr(39) || chr(10), [], 'large', 6)] THEN '1' ELSE 'other rows' END AS INT) FROM v; DELETE FROM t)")
            .checked,
        1U)
        << path;
  }
  EXPECT_EQ(text_of_file(file), before);
  folder.write("export/load.sql", "\nATTACH 'elsewhere';");
  EXPECT_THAT(
      [&] {
        open_domain(duckdb_kind(), {.release = tests::kDuckdb, .arguments = {{&kDatabaseOption, exported}}});
      },
      ThrowsMessage<targets::Unavailable>(HasSubstr("load.sql:2: expected COPY")));
}

}  // namespace
}  // namespace emifuzz::oracles::sql
