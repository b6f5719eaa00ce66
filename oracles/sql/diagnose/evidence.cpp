#include "oracles/sql/diagnose/evidence.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include "mutators/sql/syntax/parser.h"
#include "oracles/sql/check/judge.h"
#include "oracles/sql/diagnose/blame.h"
#include "oracles/sql/diagnose/constructs.h"
#include "oracles/sql/diagnose/wrong_side.h"

namespace emifuzz::oracles::sql {
namespace {

constexpr std::array<std::string_view, 5> kTypeNames = {"NULL", "Integer", "Real", "Text", "Blob"};

/// Returns the first values that differ, once the rows that both sides have are set aside.
std::optional<std::pair<Value, Value>> first_difference(Rows left, Rows right) {
  std::erase_if(left, [&](const Row& row) {
    const auto same = std::ranges::find(right, row);
    const bool is_shared = same != right.end();
    if (is_shared) right.erase(same);
    return is_shared;
  });
  if (left.empty() || right.empty()) return std::nullopt;
  const auto [ours, theirs] = std::ranges::mismatch(left.front(), right.front());
  if (ours == left.front().end() || theirs == right.front().end()) return std::nullopt;
  return std::pair(*ours, *theirs);
}

/// Says whether two values of different types read as the same number.
bool differ_only_in_type(const Value& left, const Value& right) {
  const auto digits = [](const Value& value) {
    const std::string literal = literal_of(value);
    llvm::StringRef text = llvm::StringRef(literal).trim('\'');
    text.consume_back(".0");
    return text.str();
  };
  return left.index() != right.index() && digits(left) == digits(right);
}

/// The symptom is the same whichever side is wrong.
std::string symptom_of(const Rows& left, const Rows& right) {
  if (left.size() != right.size()) return "number of rows";
  const auto values = first_difference(left, right);
  return !values ? "order of rows" : differ_only_in_type(values->first, values->second) ? "type" : "value";
}

std::string headline_of(const Rows& wrong, const Rows& right) {
  if (wrong.size() != right.size()) {
    const std::size_t more = std::max(wrong.size(), right.size()) - std::min(wrong.size(), right.size());
    return fmt::format("{} row{}", wrong.size() > right.size() ? "Extra" : "Missing", more > 1 ? "s" : "");
  }
  const auto values = first_difference(wrong, right);
  if (!values) return "Wrong order";
  const auto& [got, due] = *values;
  if (got.index() == 0) return "NULL instead of a value";
  if (due.index() == 0) return "A value instead of NULL";
  if (!differ_only_in_type(got, due)) return "Wrong value";
  return fmt::format("{} instead of {}", kTypeNames.at(got.index()), m::lower(kTypeNames.at(due.index())));
}

std::vector<std::string> top_functions(const std::string& message) {
  llvm::SmallVector<llvm::StringRef> frames;
  llvm::StringRef(message).split(" in ").second.split(frames, " < ", /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return {frames.begin(), frames.end()};
}

std::string configuration_of(const Setup& setup, Database& database) {
  if (setup.engine_kind.configuration_query.empty()) return "";
  std::vector<std::string> parts;
  for (const Row& row : database.scratch().describe(setup.engine_kind.configuration_query))
    // SQLite lists its limits too, of which few builds change any.
    if (std::string part = text_of(row.at(0)); !part.starts_with("MAX_") && !part.starts_with("DEFAULT_"))
      parts.push_back(std::move(part));
  return fmt::to_string(fmt::join(parts, " "));
}

/// A relation may bring in the very constructs that go wrong, such as the predicate of a partition.
std::vector<Node> statements_for_title(const Failure& failure, const Script& script,
                                       const std::optional<WrongSide>& wrong, const m::Language& language) {
  std::vector<Node> statements = m::parse_script(failure.source, language.syntax);
  if (!statements.empty() && std::ranges::count(kCanonical, failure.relation) == 0 &&
      (wrong ? wrong->role == Script::Role::follow_up : traits_of(statements, language).empty()))
    if (Node other =
            m::parse_statement(script.commands_of(Script::Role::follow_up).front(), language.syntax).tree;
        other.is(Kind::select))
      statements.back() = std::move(other);
  return statements;
}

void add_cures(Diagnosis& diagnosis, const Script& script, const std::optional<WrongSide>& wrong,
               Database& database, const m::Dialect& dialect) {
  for (const m::Switch& each : database.inspector().switches(database, dialect)) {
    // A setting is listed once for each of its values.
    if (std::ranges::count(diagnosis.clues.cures, each.name) != 0) continue;
    const Observation seen = run_with(script, {each.set}, database);
    if (seen.outcome != Outcome::holds) continue;
    diagnosis.clues.cures.push_back(each.name);
    // A switch may also make the right side go wrong in the same way.
    if (!wrong ||
        meets(Expectation::equal, wrong->role == Script::Role::source ? seen.source : seen.follow_up,
              wrong->right_rows))
      diagnosis.note(topic::kCure, each.name, each.set);
  }
  std::ranges::sort(diagnosis.clues.cures);
}

}  // namespace

void add_evidence(Diagnosis& diagnosis, const Failure& failure, Setup& setup) {
  Database database = setup.empty_database(kPatientLimits);
  const std::optional<Script> script = parse_script(m::split(failure.repro, database.syntax()));
  if (std::string configuration = configuration_of(setup, database); !configuration.empty())
    diagnosis.note(topic::kConfiguration, "", std::move(configuration));
  if (failure.kind == FailureKind::crash && database.inspector().message_identifies_bug(failure))
    diagnosis.clues.stack = top_functions(failure.actual);
  // Each try of the other kinds would cost a restart of the engine, or seconds.
  if (!script || failure.kind == FailureKind::crash || failure.kind == FailureKind::hang ||
      failure.kind == FailureKind::slowdown)
    return;
  const Observation seen = run_script(*script, database);
  if (seen.outcome != Outcome::violated) return;

  std::optional<WrongSide> wrong;
  if (!seen.reason.empty()) {
    if (failure.kind == FailureKind::internal_error && database.inspector().message_identifies_bug(failure))
      diagnosis.clues.symptom = without_particulars(seen.reason);
  } else if (failure.kind == FailureKind::wrong_result && script->expect != Expectation::estimate_at_most) {
    wrong = find_wrong_side(*script, seen, database, setup.dialect, setup.selected);
    const bool is_source = !wrong || wrong->role == Script::Role::source;
    const Rows& got = is_source ? seen.source : seen.follow_up;
    const bool is_comparable =
        wrong || script->expect == Expectation::equal || script->expect == Expectation::same_order;
    if (is_comparable) diagnosis.clues.symptom = symptom_of(got, wrong ? wrong->right_rows : seen.follow_up);
    const std::string headline = wrong           ? headline_of(got, wrong->right_rows)
                                 : is_comparable ? "Inconsistent " + diagnosis.clues.symptom
                                                 : "Inconsistent results";
    if (diagnosis.title.starts_with("Wrong result"))
      diagnosis.title = title_of(headline, statements_for_title(failure, *script, wrong, database.language()),
                                 database.language());
    if (wrong) {
      diagnosis.note(topic::kWrongSide, is_source ? "source" : "follow-up", describe(wrong->right_rows));
      for (const Witness& witness : wrong->witnesses)
        diagnosis.note(topic::kWitness, witness.description, witness.query);
    }
  }
  if (script->expect != Expectation::same_on_baseline)
    add_cures(diagnosis, *script, wrong, database, setup.dialect);
}

bool has_cures(const Script& script, std::span<const std::string> cures, Setup& setup) {
  Database database = setup.empty_database(kPatientLimits);
  return std::ranges::all_of(
      database.inspector().switches(database, setup.dialect), [&](const m::Switch& each) {
        return std::ranges::count(cures, each.name) == 0 || holds_with(script, {each.set}, database);
      });
}

}  // namespace emifuzz::oracles::sql
