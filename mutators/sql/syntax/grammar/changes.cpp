#include "mutators/sql/syntax/grammar/grammar.h"

namespace emifuzz::mutators::sql {

Node Grammar::statement() {
  if (accept("CREATE")) return create();
  if (accept("ALTER TABLE")) {
    Node target = table_name();
    expect("ADD");
    accept("COLUMN");
    return make(Kind::add_column, "", std::move(target), column_definition());
  }
  const std::string_view command =
      accept_any({"ANALYZE TABLE", "ANALYZE", "CHECKPOINT", "REINDEX", "VACUUM FULL", "VACUUM", "DROP TABLE",
                  "DROP VIEW", "DROP INDEX", "DROP TRIGGER"});
  if (command.empty()) return change_or_query();
  return make(Kind::command, command, peek().kind == TokenKind::end ? Node() : table_name());
}

Node Grammar::change_or_query() {
  Node with = with_clause();
  if (peek().is("INSERT") || peek().is("REPLACE")) return insert(std::move(with));
  if (peek().is("UPDATE")) return update(std::move(with));
  if (!accept("DELETE FROM")) return select_after(std::move(with));
  Node node = make(Kind::delete_from, "", std::move(with), table_with_alias());
  node[2] = after("WHERE", &Grammar::expression);
  node[3] = list_after("RETURNING", &Grammar::result_column);
  return node;
}

/// Reads "INSERT", "UPDATE OR IGNORE" and the like.
std::string Grammar::verb() {
  std::string words = upper(advance().text);
  const std::string_view resolution =
      accept_any({"OR ROLLBACK", "OR ABORT", "OR FAIL", "OR IGNORE", "OR REPLACE", "IGNORE"});
  if (!resolution.empty()) words.append(" ").append(resolution);
  return words;
}

Node Grammar::insert(Node with) {
  Node node = make(Kind::insert, verb(), std::move(with));
  expect("INTO");
  node[slot::kTarget] = table_name();
  if (accept("AS")) node[slot::kTarget].label = identifier();
  node[slot::kTargetColumns] = optional_list_in_parentheses(&Grammar::name);
  if (accept("OVERRIDING SYSTEM VALUE"))
    node.set(slot::Extra::overriding, make(Kind::keyword, "OVERRIDING SYSTEM VALUE"));
  node[slot::kRows] = accept("DEFAULT VALUES") ? make(Kind::keyword, "DEFAULT VALUES") : select();
  node[slot::kUpserts] = make(Kind::words);
  while (accept("ON CONFLICT")) node[slot::kUpserts].kids.push_back(upsert());
  node[5] = list_after("RETURNING", &Grammar::result_column);
  return node;
}

Node Grammar::upsert() {
  Node node = make(Kind::upsert, "NOTHING", optional_list_in_parentheses(&Grammar::ordering));
  node[1] = after("WHERE", &Grammar::expression);
  if (accept("DO NOTHING")) return node;
  expect("DO UPDATE SET");
  node.text = "UPDATE";
  node[2] = comma_list(&Grammar::assignment);
  node[3] = after("WHERE", &Grammar::expression);
  return node;
}

Node Grammar::update(Node with) {
  Node node = make(Kind::update, verb(), std::move(with));
  node[slot::kTarget] = table_with_alias();
  expect("SET");
  node[2] = comma_list(&Grammar::assignment);
  node[3] = after("FROM", &Grammar::from);
  node[4] = after("WHERE", &Grammar::expression);
  node[5] = list_after("RETURNING", &Grammar::result_column);
  return node;
}

Node Grammar::assignment() {
  Node target = peek().is("(") ? make_from(Kind::row, "", list_in_parentheses(&Grammar::name).kids) : name();
  expect("=");
  return make(Kind::assignment, "", std::move(target), expression());
}

}  // namespace emifuzz::mutators::sql
