#include "oracles/sql/export/answer.h"

#include <algorithm>

#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/parser.h"

namespace emifuzz::oracles::sql {
namespace {

bool are_same_rows(std::string_view left, std::string_view right, bool in_order) {
  const auto ours = rows_in(left);
  const auto theirs = rows_in(right);
  return ours && theirs && (in_order ? *ours == *theirs : std::ranges::is_permutation(*ours, *theirs));
}

}  // namespace

std::optional<std::vector<m::Node>> rows_in(std::string_view description) {
  if (description == describe(Rows())) return std::vector<m::Node>();
  std::string list;
  m::Lexer lexer(description, m::kNotation);
  int depth = 0;
  for (m::Token token = lexer.next(); token.kind != m::TokenKind::end; token = lexer.next()) {
    if (token.is("(") && depth++ == 0) list += list.empty() ? "" : ", ";
    if (token.is(")")) --depth;
    list.append(token.text).append(token.is("-") ? "" : " ");
  }
  const m::Node values = m::parse_statement("VALUES " + list, m::kNotation).tree;
  if (!values.is(m::Kind::select)) return std::nullopt;
  return values[m::slot::kBody].kids;
}

std::optional<WrongQuery> wrong_query_of(const BugReport& bug, const Script& script) {
  using Role = Script::Role;
  if (script.returned.size() != 2) return std::nullopt;
  const bool in_order = script.expect == Expectation::same_order;
  std::optional<WrongQuery> wrong;
  for (const Fact& fact : bug.diagnosis.facts_on(topic::kWrongSide))
    wrong = {.role = fact.text == "source" ? Role::source : Role::follow_up,
             .right = fact.code,
             .is_diagnosed = true};

  std::vector<ReleaseResult> passing = bug.releases;
  std::erase_if(passing,
                [](const ReleaseResult& release) { return release.fails || release.answer.empty(); });
  // An old release may pass because both sides are wrong alike, so the newest one decides.
  if (!passing.empty() && (script.expect == Expectation::equal || in_order)) {
    const std::string& answer = passing.back().answer;
    const bool is_source_right = are_same_rows(answer, script.returned.front(), in_order);
    if (!is_source_right && !are_same_rows(answer, script.returned.back(), in_order)) return std::nullopt;
    const Role role = is_source_right ? Role::follow_up : Role::source;
    if (!wrong || wrong->role != role) wrong = {.role = role, .right = answer};
    for (const ReleaseResult& release : passing)
      (are_same_rows(release.answer, answer, in_order) ? wrong->right_releases : wrong->wrong_releases)
          .push_back(release.version);
  }
  if (!wrong) return std::nullopt;
  wrong->set_up = script.set_up_of(wrong->role);
  wrong->queries = script.commands_of(wrong->role);
  wrong->actual = wrong->role == Role::source ? script.returned.front() : script.returned.back();
  return wrong;
}

}  // namespace emifuzz::oracles::sql
