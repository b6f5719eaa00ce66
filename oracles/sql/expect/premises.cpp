#include "oracles/sql/expect/premises.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/transform/standard.h"
#include "oracles/sql/expect/tampering.h"

namespace emifuzz::oracles::sql {
namespace {

using Demand = m::Obligation::Demand;

/// One value for all those that compare equal. Where the collation is unknown, for all that might.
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

/// Runs queries between the commands that switch the optimiser off and on, after what `prepared` prepares.
std::vector<Result> run_plainly(std::span<const std::string> queries, const Experiment* prepared,
                                Database& database) {
  const m::Language& language = database.language();
  std::vector<std::string> commands = language.optimizer_off;
  for (const std::string& query : queries) commands.push_back(m::spelled_in(language, query));
  commands.insert(commands.end(), language.optimizer_on.begin(), language.optimizer_on.end());
  std::vector<Result> results =
      (prepared != nullptr ? database.excursion(prepared->preparation, commands, prepared->undo)
                           : database.excursion({}, commands, {}))
          .of_queries;
  results.erase(results.begin(), results.begin() + std::ssize(language.optimizer_off));
  return results;
}

std::string_view unmet_on_side(const std::vector<std::string>& side, bool ordered, const m::Catalog& catalog,
                               const Experiment* prepared, Database& database) {
  std::vector<m::Obligation> obligations;
  for (const std::string& sql : side) {
    // What is executed is the source, with a parameter for a constant.
    if (sql == kChangedRows || sql.starts_with("PRAGMA") || sql.starts_with("EXECUTE")) continue;
    const Node query = m::parse_statement(sql).tree;
    if (!query.is(Kind::select)) return "a follow-up nests too deep";
    for (m::Obligation& obligation : m::obligations_of(query, catalog, ordered)) {
      if (!obligation.can_be_met()) return obligation.unmet;
      obligations.push_back(std::move(obligation));
    }
  }
  if (obligations.empty()) return "";

  std::vector<std::string> probes;
  for (const m::Obligation& obligation : obligations) probes.push_back(obligation.probe);
  const std::vector<Result> seen = run_plainly(probes, prepared, database);
  for (std::size_t place = 0; place < obligations.size(); ++place) {
    const Result& result = seen[place];
    if (!result.ok() || !is_met(obligations[place], result.rows)) return obligations[place].unmet;
  }
  return "";
}

}  // namespace

bool is_met(const m::Obligation& obligation, const Rows& rows) {
  if (obligation.demand == Demand::exact_sum) return add_up_exactly(rows);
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

std::string_view unmet_premise(const Experiment& experiment, Database& database) {
  if (database.catalog().hides_a_table()) return "a temporary table hides another of its name";
  if (catalog_is_mistaken(database)) return "a table that we read otherwise than the engine does";
  if (experiment.expect == Expectation::estimate_at_most) return "";
  const bool ordered =
      experiment.expect == Expectation::same_order || experiment.expect == Expectation::reversed;
  if (const auto unmet = unmet_on_side(experiment.source, ordered, database.catalog(), nullptr, database);
      !unmet.empty())
    return unmet;
  if (experiment.preparation.empty())
    return unmet_on_side(experiment.follow_up, ordered, database.catalog(), nullptr, database);
  return unmet_on_side(experiment.follow_up, ordered,
                       database.catalog_after(experiment.preparation, experiment.undo), &experiment,
                       database);
}

Result ask_plainly(const std::string& sql, Database& database) {
  return std::move(run_plainly({&sql, 1}, nullptr, database).front());
}

}  // namespace emifuzz::oracles::sql
