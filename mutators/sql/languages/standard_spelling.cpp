#include "mutators/sql/languages/standard.h"
#include "mutators/sql/syntax/build.h"
#include "mutators/sql/transform/predicates.h"

namespace emifuzz::mutators::sql {
namespace {

void as_condition(Node& node) {
  if (node.is(Kind::literal, "0") || node.is(Kind::literal, "1"))
    node.text = node.text == "1" ? "TRUE" : "FALSE";
  if (node.is(Kind::call, "coalesce"))
    for (Node& argument : node[slot::kArguments].kids) as_condition(argument);
  if (!node.is(Kind::case_of)) return;
  for (Node& branch : node[slot::kBranches].kids) as_condition(branch[1]);
  as_condition(node[slot::kElse]);
}

void spell_conditions(Node& node) {
  const bool holds_conditions = node.is(Kind::core) || node.is(Kind::join) || node.is(Kind::delete_from) ||
                                node.is(Kind::update) || node.is(Kind::create_index) || is_connective(node) ||
                                node.is(Kind::unary, "NOT");
  if (holds_conditions)
    for (Node& kid : node.kids) as_condition(kid);
  if (node.is(Kind::call)) as_condition(node[slot::kFilter]);
  if (node.is(Kind::case_of) && !node[slot::kOperand].present())
    for (Node& branch : node[slot::kBranches].kids) as_condition(branch[0]);
}

void spell_join(Node& join) {
  // The text of an opaque item may hold what takes the place of a condition.
  if (join[slot::kRight].is(Kind::opaque_table) && join.text != ",") return;
  const bool has_condition = join[slot::kOn].present() || join[slot::kUsing].present();
  if (join.text == "," && !has_condition) {
    // Only among commas does a comma bind as it does in our tree.
    if (join[slot::kLeft].is(Kind::join) && join[slot::kLeft].text != ",") join.text = "CROSS JOIN";
    return;
  }
  if (join.text == "NATURAL CROSS JOIN") join.text = "NATURAL JOIN";
  if (join.text == "," || (join.text == "CROSS JOIN" && has_condition)) join.text = "JOIN";
  if (join.text == "JOIN" && !has_condition) join.text = "CROSS JOIN";
  if (!has_condition && join.text != "CROSS JOIN" && join.text != "STRAIGHT_JOIN" &&
      !join.text.starts_with("NATURAL") && !join.text.starts_with("POSITIONAL"))
    join[slot::kOn] = literal("TRUE");
  if (join[slot::kLeft].is(Kind::join, ",")) join[slot::kLeft].text = "CROSS JOIN";
}

void spell_change(Node& change) {
  const std::size_t space = change.text.find(' ');
  if (space == std::string::npos) return;
  if (change.is(Kind::insert) && !change.text.ends_with("ABORT") && !change[slot::kUpserts].present())
    change[slot::kUpserts] = make(Kind::words, "", make(Kind::upsert, "NOTHING"));
  change.text.erase(space);
}

}  // namespace

void standardise_node(Node& node, int& unnamed) {
  while (node.is(Kind::collate, "BINARY")) node = node[0];
  switch (node.kind) {
    case Kind::binary:
      if ((node.text == "IS" || node.text == "IS NOT") && !is_null_literal(node[1]) &&
          !is_truth_literal(node[1]))
        node.text = node.text == "IS" ? "IS NOT DISTINCT FROM" : "IS DISTINCT FROM";
      break;
    case Kind::postfix:
      node = binary(node[0], mentions(node.text, "NOT") ? "IS NOT" : "IS", null_literal());
      break;
    case Kind::select:
      if (node[slot::kLimit].is(Kind::literal, "-1")) node[slot::kLimit].text = "ALL";
      break;
    case Kind::derived:
      if (node.label.empty()) node.label = "unnamed" + std::to_string(unnamed++);
      break;
    case Kind::join:
      spell_join(node);
      // Within parentheses, there is no comma.
      if (node[slot::kRight].is(Kind::join, ",")) node[slot::kRight].text = "CROSS JOIN";
      break;
    case Kind::create_index:
      for (Node& term : node[slot::kIndexTerms].kids)
        if (!term[0].is(Kind::column) && !term[0].is(Kind::row)) term[0] = make(Kind::row, "", term[0]);
      break;
    case Kind::generated: node.label = "GENERATED ALWAYS"; break;
    case Kind::insert:
    case Kind::update: spell_change(node); break;
    default: break;
  }
  spell_conditions(node);
}

void standardise(Node& statement) {
  int unnamed = 0;
  walk(statement, [&](Node& node) { standardise_node(node, unnamed); });
}

}  // namespace emifuzz::mutators::sql
