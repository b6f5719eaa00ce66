#include "oracles/sql/diagnose/diagnose.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "mutators/sql/meaning/analysis.h"
#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/parser.h"
#include "oracles/sql/diagnose/blame.h"
#include "oracles/sql/diagnose/constructs.h"

namespace emifuzz::oracles::sql {
namespace {

/// This many traits of the schema and the query rarely meet in two bugs.
constexpr std::size_t kTellingTraits = 3;

/// The reducer has made every constant a small integer that could be one.
void add_constants(const Node& query, Traits& traits) {
  m::walk(query, [&](const Node& node) {
    if (!node.is(Kind::literal) || m::is_integer_literal(node) || m::is_truth_literal(node)) return;
    traits.insert(m::is_null_literal(node)    ? "NULL"
                  : node.text.ends_with('\'') ? "text constant"
                                              : "real constant");
  });
}

/// Says whether the sides would agree if 1 were 1.0.
bool differ_only_in_realness(const Script& script, Database& database) {
  Observation seen = run_script(script, database);
  for (Rows* side : {&seen.source, &seen.follow_up}) {
    for (Row& row : *side) {
      for (Value& value : row) {
        if (const auto* integer = std::get_if<std::int64_t>(&value)) value = static_cast<double>(*integer);
      }
    }
  }
  return seen.outcome == Outcome::violated && seen.reason.empty() &&
         meets(script.expect, seen.source, seen.follow_up);
}

std::vector<std::string> origins_of(const std::vector<Node>& statements, const m::Language& language) {
  std::set<std::string> rules;
  for (const Node& statement : statements)
    for (const std::string_view construct : m::constructs_in(statement, language))
      rules.insert(fmt::format("rule/{}", construct));
  return {rules.begin(), rules.end()};
}

bool fails_integrity_check(const Script& script, Database& database) {
  const Script check = script_of(integrity_experiment(), "", script.first_set_up());
  return run_script(check, database).failed();
}

}  // namespace

std::string cheap_signature(const Script& script, const Node& query, Database& database) {
  Traits traits;
  add_traits(query, database.language(), traits);
  const m::Analysis analysis(query, database.catalog());
  for (const m::Table* read : analysis.footprint().reads)
    add_traits(read->definition, database.language(), traits);
  return fmt::format("{}: {}", database.inspector().quick_blame(script, database), fmt::join(traits, ", "));
}

Diagnosis diagnose(const Failure& failure, Database& database, const m::Dialect& dialect) {
  const std::optional<Script> script = parse_script(m::split(failure.repro, database.syntax()));
  Diagnosis diagnosis;
  if (!script) return diagnosis;
  const std::vector<Node> statements = m::parse_script(failure.source, database.syntax());
  Traits traits = traits_of(statements, database.language());
  const auto title = [&](std::string_view symptom) {
    return title_of(symptom, statements, database.language());
  };
  const bool message_suffices = database.inspector().message_identifies_bug(failure);
  if (failure.kind == FailureKind::crash || failure.kind == FailureKind::hang) {
    diagnosis.shape = {failure.actual};
    diagnosis.title = title(failure.actual.substr(0, failure.actual.find(" < ")) + ",");
    if (!message_suffices)
      for (const std::string_view trait : down_to(Level::query, traits)) diagnosis.shape.emplace_back(trait);
    return diagnosis;
  }
  diagnosis.origins = origins_of(statements, database.language());
  if (failure.kind == FailureKind::slowdown) {
    traits = down_to(Level::query, traits);
    diagnosis.shape.assign(traits.begin(), traits.end());
    diagnosis.title = title("Tenfold time");
    return diagnosis;
  }
  diagnosis.blame = blame_for(*script, database, dialect);
  if (failure.kind == FailureKind::internal_error && message_suffices) {
    diagnosis.shape = {without_particulars(failure.actual)};
    diagnosis.title = title(diagnosis.shape.front() + ",");
    for (const std::string_view trait : down_to(Level::schema, traits)) diagnosis.shape.emplace_back(trait);
    return diagnosis;
  }
  const Traits of_schema = down_to(Level::schema, traits);
  const Traits of_structure = down_to(Level::query, traits);

  // The shape keeps no more than is needed to tell bugs apart. In the first two cases the table or its index
  // gives out a wrong value, and the query only decides where that shows.
  std::string_view what = script->expect == Expectation::estimate_at_most ? "Higher estimate"
                          : failure.kind == FailureKind::wrong_result     ? "Wrong result"
                          : failure.kind == FailureKind::corruption       ? "Corruption"
                                                                          : "Internal error";
  if (dialect.has(m::Capability::integrity_check) && fails_integrity_check(*script, database)) {
    what = "Failed integrity check";
    if (const std::string index = blamed_index(*script, database); !index.empty()) diagnosis.blame = index;
    traits = of_schema;
    traits.insert("failed integrity check");
  } else if (!of_schema.empty() && differ_only_in_realness(*script, database)) {
    traits = of_schema;
    traits.insert("integer for real");
  } else if (of_structure.size() >= kTellingTraits) {
    traits = of_structure;
  } else if (traits.size() <= 1 && !traits.contains("large number") && !statements.empty()) {
    add_constants(statements.back(), traits);
    if (std::ranges::count(kCanonical, failure.relation) == 0) traits.insert(failure.relation);
  }
  diagnosis.shape.assign(traits.begin(), traits.end());
  diagnosis.title = title(what);
  return diagnosis;
}

}  // namespace emifuzz::oracles::sql
