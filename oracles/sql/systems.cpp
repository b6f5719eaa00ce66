#include "oracles/sql/systems.h"

#include <array>
#include <stdexcept>

#include "oracles/sql/check/relation.h"
#include "oracles/sql/domain.h"
#include "oracles/sql/export/exports.h"

namespace emifuzz::oracles::sql {
namespace {

constexpr std::string_view kKeywords =
    "ADD ALL ALTER ANALYZE AND AS ASC BEGIN BETWEEN BY CASE CAST CHECK COLLATE CREATE CROSS DEFAULT "
    "DELETE DESC DISTINCT DROP ELSE END EXCEPT EXISTS FALSE FILTER FROM FULL GLOB GROUP HAVING IN INDEX "
    "INDEXED INNER INSERT INTERSECT INTO IS ISNULL JOIN KEY LATERAL LEFT LIKE LIMIT MATCH NATURAL NOT "
    "NOTNULL "
    "NULL OFFSET ON OR ORDER OVER PARTITION PRAGMA PRIMARY RECURSIVE REINDEX RIGHT ROWID SELECT SET TABLE "
    "THEN TRIGGER TRUE UNION UNIQUE UPDATE USING VALUES VIEW VIRTUAL WHEN WHERE WITH WITHOUT";

constexpr std::string_view kPlantedMismatch =
    "-- expect: equal\n-- source\nVALUES (1), (2), (3);\n-- follow-up\nVALUES (4), (5), (6);\n";

constexpr std::array kProducts = {sqlite_product, postgres_product, duckdb_product};

}  // namespace

System system_of(const Product& product) {
  const m::Language& language = product.language;
  System system{.name = language.name,
                .extension = ".sql",
                .max_case_bytes = 1 << 15,
                // Where a statement's limit is time, a case may go up to that several times.
                .stuck_cpu_seconds = (language.is_typed ? 12.0 : 2.0) * targets::sql::kHangSeconds,
                .exports = export_formats(),
                .open = [&product](const DomainOptions& options) { return open_domain(product, options); },
                .examine = [&product](const DomainOptions& options) { return examine(product, options); },
                .sides = sides_of,
                .self_test =
                    [&product](const DomainOptions& options) {
                      return open_domain(product, options)
                          .checker->check({"self-test", std::string(kPlantedMismatch)},
                                          {.effort = Effort::as_written});
                    },
                .options = product.options,
                .syntax = {"--", kKeywords},
                .default_search = language.is_typed ? "feedback,diversity,yield" : System().default_search,
                .clean_up = product.clean_up,
                .is_optional = language.is_typed};
  for (const Relation& relation : relations())
    if (relation.suits(language)) system.relations.push_back(relation.info);
  return system;
}

std::vector<System> systems() {
  std::vector<System> all;
  for (const auto product : kProducts) all.push_back(system_of(product()));
  return all;
}

const Product& product_named(std::string_view name) {
  for (const auto product : kProducts)
    if (product().language.name == name) return product();
  throw std::invalid_argument(std::string(name) + " is no SQL engine");
}

}  // namespace emifuzz::oracles::sql
