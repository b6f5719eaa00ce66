#include "oracles/sql/expect/premises.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>

#include "mutators/sql/determinacy/obligations.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/printer.h"
#include "mutators/sql/transform/twin.h"

namespace emifuzz::oracles::sql {
namespace {

using Demand = m::Obligation::Demand;

/// Maps all values that compare equal to one. Where the collation is unknown, it maps all that might.
Value representative(const Value& value, m::Collation collation) {
  if (const auto* real = std::get_if<double>(&value)) {
    const bool is_integer = std::trunc(*real) == *real && *real >= -0x1p63 && *real < 0x1p63;
    return is_integer ? Value(static_cast<std::int64_t>(*real)) : value;
  }
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr || collation == m::Collation::binary) return value;
  std::string folded = *text;
  if (collation != m::Collation::nocase) folded.erase(folded.find_last_not_of(' ') + 1);
  if (collation == m::Collation::rtrim) return folded;
  // NOCASE stops at a zero byte, and then compares only the lengths.
  std::fill(std::find(folded.begin(), folded.end(), '\0'), folded.end(), '\0');
  return m::lower(folded);
}

/// Multiples of 1/1024 whose magnitudes add up to less than 2^42 leave every partial sum exact in a double.
bool add_up_exactly(const Rows& rows) {
  double magnitude = 0;
  for (const Row& row : rows) {
    const auto* real = std::get_if<double>(&row.front());
    if (real == nullptr) continue;
    if (std::trunc(*real * 1024) != *real * 1024) return false;
    magnitude += std::abs(*real);
  }
  return magnitude < 0x1p42;
}

/// Some functions tell 0.0 from -0.0.
bool are_identical(const Row& left, const Row& right) {
  const auto is_negative = [](const Value& value) {
    return std::holds_alternative<double>(value) && std::signbit(std::get<double>(value));
  };
  return std::equal(
      left.begin(), left.end(), right.begin(), right.end(),
      [&](const Value& a, const Value& b) { return a == b && is_negative(a) == is_negative(b); });
}

bool has_volatile_check(const m::Table& table, const m::TypeSystem& types) {
  const auto is_volatile = [&](const Node& node) {
    return node.is(Kind::call) ? !m::is_deterministic(node, types)
                               : node.is(Kind::literal) && node.text.starts_with("CURRENT_");
  };
  return m::any_node(table.definition, [&](const Node& node) {
    return node.is(Kind::check) && m::any_node(node, is_volatile);
  });
}

/// Reads the 2 of DECIMAL(8,2).
long places_of(const Value& type) {
  const std::string name = text_of(type);
  const std::size_t comma = name.find(',');
  return comma == std::string::npos ? 0 : std::strtol(&name[comma + 1], nullptr, 10);
}

bool is_met(const m::Obligation& obligation, const Rows& rows) {
  // A quotient by less than this is too far from the middle of two doubles for 64 bits to round it across.
  constexpr std::size_t kLeastDoublyRounded = 1024;
  switch (obligation.demand) {
    case Demand::exact_sum: return add_up_exactly(rows);
    case Demand::exact_mean: return add_up_exactly(rows) && rows.size() < kLeastDoublyRounded;
    case Demand::no_real_zero:
      return std::ranges::none_of(rows, [](const Row& row) { return row.front() == Value(0.0); });
    case Demand::no_rows: return rows.empty();
    case Demand::keeps_places:
      return rows.size() == 1 && std::ranges::all_of(rows[0], [&](const Value& type) {
               return places_of(type) <= places_of(rows[0][0]);
             });
    default: break;
  }
  std::map<Row, const Row*> first_with_key;
  for (const Row& row : rows) {
    Row key;
    for (const auto& [column, collation] : obligation.keys) {
      if (column >= row.size()) return false;
      key.push_back(representative(row[column], collation));
    }
    const auto [first, is_new] = first_with_key.emplace(std::move(key), &row);
    if (!is_new && (obligation.demand == Demand::keys_unique || !are_identical(*first->second, row)))
      return false;
  }
  return true;
}

/// Runs queries after the preparation of an experiment, with the optimiser switched off.
std::vector<Result> run_unoptimized(std::span<const std::string> queries, const Experiment& prepared,
                                    Database& database) {
  const m::Language& language = database.language();
  const std::vector<std::string> statements =
      concatenate({language.optimizer_off, queries, language.optimizer_on});
  std::vector<Result> results =
      database.run_and_restore(prepared.preparation, statements, prepared.undo).of_queries;
  results.erase(results.begin(), results.begin() + std::ssize(language.optimizer_off));
  return results;
}

/// Asks a database whether the queries of one side have one right answer.
struct Prober {
  Database& database;
  const m::FunctionCatalog& functions;
  Probing probing;
  bool ordered;
  /// Only the number of the rows has to be decided.
  bool counts_only;

  [[nodiscard]] m::Hazard unmet_on(const std::vector<std::string>& side, const m::Catalog& catalog,
                                   const Experiment& prepared = {}) const {
    std::vector<m::Obligation> obligations;
    for (const std::string& sql : side) {
      // An EXECUTE runs the source, with a parameter in place of a constant.
      if (sql == kChangedRows || sql.starts_with("PRAGMA") || sql.starts_with("EXECUTE")) continue;
      const auto [query, too_deep, stop] = m::parse_statement(sql, database.syntax());
      if (!query.is(Kind::select)) return {"a follow-up is beyond the parser", stop};
      const m::Analysis analysis(query, catalog);
      if (m::Hazard hazard = functions.hazard_in(analysis); !hazard.empty()) return hazard;
      for (m::Obligation& obligation : m::obligations_of(analysis, ordered)) {
        if (counts_only && !obligation.decides_count) continue;
        if (!obligation.can_be_met()) return {obligation.unmet, obligation.culprit};
        obligations.push_back(std::move(obligation));
      }
    }
    bool was_refused = false;
    const auto holds = [&](const m::Obligation& obligation) {
      if (obligation.probe.empty()) return false;
      const std::span probe(&obligation.probe, 1);
      const Result result =
          std::move((probing == Probing::unoptimized
                         ? run_unoptimized(probe, prepared, database)
                         : database.run_and_restore(prepared.preparation, probe, prepared.undo).of_queries)
                        .front());
      was_refused = result.status == Status::rejected;
      return obligation.demand == Demand::fails ? result.status == Status::failed
                                                : result.ok() && is_met(obligation, result.rows);
    };
    for (const m::Obligation& obligation : obligations) {
      if (holds(obligation) || std::ranges::any_of(obligation.alternatives, holds)) continue;
      const bool is_unasked = was_refused && !obligation.probe.empty() && obligation.alternatives.empty();
      return {is_unasked ? "the engine refuses emifuzz's query for ties or rounding" : obligation.unmet,
              obligation.culprit};
    }
    return {};
  }
};

/// The words that leave an engine a choice are known only for the syntax that it had when they were listed.
/// So a query with an opaque part must also give the same rows on tables that were filled in another order.
m::Hazard order_shows_in_opaque_part(const std::string& sql, Database& database) {
  const Node query = m::parse_statement(sql, database.syntax()).tree;
  if (!m::contains(query, Kind::opaque_query) && !m::contains(query, Kind::opaque_table)) return {};
  const Experiment refilled{.preparation = m::refill_statements(
                                database.catalog(), m::Analysis(query, database.catalog()).footprint())};
  const Result before = query_unoptimized(sql, database);
  const Result after = std::move(run_unoptimized({&sql, 1}, refilled, database).front());
  return before.ok() && after.ok() && !meets(Expectation::equal, before.rows, after.rows)
             ? m::Hazard{m::kChoiceBeyondParser}
             : m::Hazard();
}

/// What emifuzz cannot read may hide a call of the clock or of chance. A query that it reads in full is not
/// excused, as only a bug can make that one vary.
m::Hazard varies_by_itself(const std::string& sql, Database& database) {
  const Node query = m::parse_statement(sql, database.syntax()).tree;
  if (!query.is(Kind::select) ||
      m::Analysis(query, database.catalog()).footprint().limit.understanding == m::Understanding::types)
    return {};
  const Result first = query_unoptimized(sql, database);
  const Result second = query_unoptimized(sql, database);
  return first.ok() && second.ok() && !meets(Expectation::equal, first.rows, second.rows)
             ? m::Hazard{"the query gives other rows each time, even with the optimisations off"}
             : m::Hazard();
}

/// A set-up may draw its rows by chance, or by the plans of its own queries.
m::Hazard other_rows_on_baseline(const std::string& sql, Database& database) {
  const Node query = m::parse_statement(sql, database.syntax()).tree;
  const m::Analysis analysis(query, database.catalog());
  for (const m::Table* table : analysis.footprint().reads) {
    const Node name = m::make(Kind::table, table->name,
                              table->schema.empty() ? Node() : m::make(Kind::name, table->schema));
    if (table->form != m::Table::Form::view &&
        !database.agrees_with_baseline(m::spell(m::select_all(name), database.syntax())))
      return {"the set-up gives a table other rows on the baseline", table->name};
  }
  return {};
}

/// Two sides may share a row if values that differ look alike to us, as 1.0 and 1.00 do. DISTINCT over the
/// source without its condition has the obligation that there are none.
std::vector<std::string> distinct_rows(const Experiment& experiment, const m::Syntax& syntax) {
  Node query = m::parse_statement(experiment.source.front(), syntax).tree;
  if (!query.is(Kind::select) || !query[slot::kBody].is(Kind::core)) return {};
  query[slot::kBody].text = "DISTINCT";
  query[slot::kBody][slot::kWhere] = {};
  return {m::spell(query, syntax)};
}

}  // namespace

bool is_tampered_with(Database& database) {
  return std::ranges::any_of(
             database.catalog().tables(),
             [&](const m::Table& table) { return has_volatile_check(table, database.language().types); }) ||
         database.inspector().bypasses_safeguards(database);
}

m::Hazard unmet_premise(const Experiment& experiment, Database& database, const m::FunctionCatalog& functions,
                        Probing probing) {
  if (database.catalog().hides_a_table()) return {"a temporary table hides another of its name"};
  if (m::Hazard hazard = database.inspector().catalog_hazard(database); !hazard.empty()) return hazard;
  if (experiment.expect == Expectation::estimate_at_most) return {};
  const bool ordered =
      experiment.expect == Expectation::same_order || experiment.expect == Expectation::reversed;
  const Prober prober{database, functions, probing, ordered, experiment.premise == Premise::count_of_source};
  if (experiment.premise != Premise::follow_up)
    if (m::Hazard unmet = prober.unmet_on(experiment.source, database.catalog()); !unmet.empty())
      return unmet;
  if (probing == Probing::unoptimized && !experiment.source.empty())
    for (const auto test : {order_shows_in_opaque_part, varies_by_itself})
      if (m::Hazard unmet = test(experiment.source.front(), database); !unmet.empty()) return unmet;
  if (experiment.expect == Expectation::same_on_baseline)
    return other_rows_on_baseline(experiment.source.front(), database);
  if (experiment.expect == Expectation::disjoint && database.language().types.model == m::TypeModel::sorts)
    if (m::Hazard unmet = prober.unmet_on(distinct_rows(experiment, database.syntax()), database.catalog());
        !unmet.empty())
      return unmet;
  if (experiment.premise == Premise::source || experiment.premise == Premise::count_of_source) return {};
  // A change of settings leaves the data as they are.
  if (experiment.follow_up == experiment.source && !experiment.undo.empty() && experiment.settings.empty())
    return {};
  if (experiment.preparation.empty()) return prober.unmet_on(experiment.follow_up, database.catalog());
  return prober.unmet_on(experiment.follow_up,
                         database.inspector().catalog(database, experiment.preparation, experiment.undo),
                         experiment);
}

Result query_unoptimized(const std::string& sql, Database& database) {
  return std::move(run_unoptimized({&sql, 1}, {}, database).front());
}

}  // namespace emifuzz::oracles::sql
