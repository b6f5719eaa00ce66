#include "oracles/sql/systems.h"

#include <algorithm>
#include <stdexcept>

#include "oracles/sql/check/relation.h"
#include "oracles/sql/export/exports.h"

namespace emifuzz::oracles::sql {
namespace {

constexpr std::string_view kKeywords =
    "ADD ALL ALTER ANALYZE AND AS ASC BEGIN BETWEEN BY CASE CAST CHECK COLLATE CREATE CROSS DEFAULT "
    "DELETE DESC DISTINCT DROP ELSE END EXCEPT EXISTS FALSE FILTER FROM FULL GLOB GROUP HAVING IN INDEX "
    "INDEXED INNER INSERT INTERSECT INTO IS ISNULL JOIN KEY LATERAL LEFT LIKE LIMIT MATCH NATURAL NOT "
    "NOTNULL NULL OFFSET ON OR ORDER OVER PARTITION PRAGMA PRIMARY RECURSIVE REINDEX RIGHT ROWID SELECT SET "
    "TABLE THEN TRIGGER TRUE UNION UNIQUE UPDATE USING VALUES VIEW VIRTUAL WHEN WHERE WITH WITHOUT";

constexpr std::string_view kPlantedMismatch =
    "-- expect: equal\n-- source\nSELECT 1 UNION ALL SELECT 2 UNION ALL SELECT 3;\n"
    "-- follow-up\nSELECT 4 UNION ALL SELECT 5 UNION ALL SELECT 6;\n";

}  // namespace

System system_of(const EngineKind& engine_kind) {
  const m::Language& language = engine_kind.traits.language;
  System system{
      .name = language.name,
      .extension = ".sql",
      .max_case_bytes = 1 << 15,
      .stuck_cpu_seconds = engine_kind.stuck_cpu_seconds,
      .exports = export_formats(),
      .open = [&engine_kind](const DomainOptions& options) { return open_domain(engine_kind, options); },
      .examine = [&engine_kind](const DomainOptions& options) { return examine(engine_kind, options); },
      .sides = [&language](const Failure& failure) { return sides_of(failure, language.syntax); },
      .self_test =
          [&engine_kind](const DomainOptions& options) {
            return open_domain(engine_kind, options)
                .checker->check({"self-test", std::string(kPlantedMismatch)}, {.effort = Effort::as_written});
          },
      .options = engine_kind.options,
      .syntax = {"--", kKeywords},
      .default_search = engine_kind.default_search,
      .clean_up = engine_kind.clean_up,
      .is_optional = engine_kind.is_optional,
      .other_extension = ".test"};
  std::ranges::copy(engine_kind.own_exports, std::back_inserter(system.exports));
  for (const Relation& relation : relations())
    if (relation.suits(language)) system.relations.push_back(relation.info);
  return system;
}

std::vector<System> systems() {
  std::vector<System> all;
  for (const auto engine_kind : kEngineKinds) all.push_back(system_of(engine_kind()));
  return all;
}

const EngineKind& engine_kind_named(std::string_view name) {
  for (const auto engine_kind : kEngineKinds)
    if (engine_kind().traits.language.name == name) return engine_kind();
  throw std::invalid_argument(std::string(name) + " is no SQL engine");
}

}  // namespace emifuzz::oracles::sql
