#include "oracles/linked_sqlite.h"

#include "mutators/sql/generate/cases.h"
#include "oracles/sql/check/checker.h"
#include "oracles/sql/engines/sqlite/traits.h"
#include "targets/sqlite/engine.h"

namespace emifuzz::oracles {

namespace m = mutators::sql;

struct LinkedSqlite::State {
  targets::sqlite::Library library = targets::sqlite::Library::linked();
  targets::sqlite::Engine engine{library};
  m::Dialect dialect = sql::probe_dialect(engine, sql::sqlite_traits());
  std::vector<const sql::Relation*> relations;
};

LinkedSqlite::LinkedSqlite() : state_(std::make_unique<State>()) {
  for (const sql::Relation& relation : sql::relations())
    if (!relation.info.is_opt_in && relation.suits(state_->dialect.language()))
      state_->relations.push_back(&relation);
}

LinkedSqlite::~LinkedSqlite() = default;

std::string LinkedSqlite::mutate(std::string_view text, std::string_view other, std::uint64_t seed) const {
  mutators::Random random(seed);
  if (random.percent(50)) return m::generate_case(state_->dialect, random);
  return other.empty() ? m::mutate_case(text, {}, state_->dialect, random)
                       : m::cross_cases(text, other, state_->dialect, random);
}

std::optional<std::string> LinkedSqlite::check(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) return std::nullopt;
  const Case source{"input", std::string(text)};
  const sql::CheckContext context{.dialect = state_->dialect,
                                  .relations = state_->relations,
                                  .depth = DomainOptions().depth,
                                  .reads_plans = false};
  sql::Database database(state_->engine, sql::kCampaignLimits, sql::sqlite_traits());
  Report report =
      sql::Checker(context, database, source, {Effort::sample, std::hash<std::string_view>()(text)})
          .run(m::split(source.text, database.syntax()));
  if (report.failures.empty()) return std::nullopt;
  return std::move(report.failures.front().repro);
}

}  // namespace emifuzz::oracles
