// The part of `Analysis` that judges text for which there is no tree.

#include <algorithm>
#include <span>

#include "mutators/sql/meaning/analysis.h"
#include "mutators/sql/meaning/functions.h"
#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/printer.h"

namespace emifuzz::mutators::sql {
namespace {

/// DuckDB's #1 names a column by its place, which many relations change.
bool names_a_place(std::span<const Token> tokens) {
  for (std::size_t each = 0; each + 1 < tokens.size(); ++each)
    if (tokens[each].is("#") && tokens[each + 1].kind == TokenKind::number) return true;
  return false;
}

bool leaves_a_choice(const Token& word, const Token& next) {
  return word.is_any({"LIMIT", "OFFSET", "FETCH", "OVER", "SAMPLE", "TABLESAMPLE", "ASOF", "POSITIONAL",
                      "NEAREST", "DESCRIBE", "SUMMARIZE", "SHOW"}) ||
         (word.is("ARRAY") && next.is("(")) || (word.is("USING") && next.is("KEY"));
}

bool is_under_call(const Node& node, std::string_view function, const Analysis& analysis) {
  const Node* above = analysis.enclosing(node, Kind::call);
  return above != nullptr && (above->text == function || is_under_call(*above, function, analysis));
}
}  // namespace

/// A whole row, as in `to_json(x)`, shows the names of its columns. The engine makes some of those up from
/// the expressions, which a relation may rewrite.
void Analysis::find_shown_names() {
  const auto has_made_up_name = [&](const Site& site) {
    const Node& node = *site.node;
    return node.is(Kind::result) && node.label.empty() && !node[0].is(Kind::column) &&
           !node[0].is(Kind::star) && at(*enclosing(node, Kind::select)).parent != nullptr;
  };
  if (std::ranges::none_of(sites_, has_made_up_name)) return;
  for (const Site& site : sites_) {
    const Node& node = *site.node;
    const bool is_inner_star = node.is(Kind::star) && !node.label.empty() && !site.parent->is(Kind::result);
    if (!is_unresolved(node) && !is_inner_star) continue;
    const std::string words = is_opaque(node) ? opaque_text(node) : is_inner_star ? node.label : node.text;
    for (const Token& word : tokens_of(words, language().syntax)) {
      const auto is_named = [&](const Source& source) {
        return source.table == nullptr &&
               same_name(source.name.empty() ? "unnamed_subquery" : source.name, word.unquoted());
      };
      if (std::ranges::any_of(sources_, is_named))
        return limit(Understanding::text, "a whole row whose columns the engine names", word.text);
    }
  }
}

/// Takes note of a word that is no column of the catalog.
void Analysis::visit_word(std::string_view word) {
  footprint_.reads_hidden_rowid |= std::ranges::any_of(
      language().row_addresses, [&](std::string_view each) { return same_name(each, word); });
  if (std::ranges::any_of(language().unstable_words,
                          [&](std::string_view each) { return same_name(each, word); }))
    flag(kVolatile, word);
}

/// Any word of such a text may name a table, and a few show that the engine has a choice.
void Analysis::visit_opaque(const Node& node) {
  const std::string text = opaque_text(node);
  const std::string culprit = excerpt(print(node, kNotation));
  const bool is_expression = node.is(Kind::opaque);
  footprint_.limit.lower_to({node.is(Kind::opaque_query) && at(*at(node).parent).parent == nullptr
                                 ? Understanding::text
                                 : Understanding::clauses,
                             {kBeyondParser, culprit}});
  const std::vector<Token> tokens = tokens_of(text, language().syntax);
  if (names_a_place(tokens)) {
    footprint_.limit.lower_to({Understanding::text, {kBeyondParser, culprit}});
    // As a key it counts the results, and in the list of a probe it would count the columns of FROM.
    if (const Node* parent = at(node).parent;
        parent != nullptr && (parent->is(Kind::ordering) || parent->is(Kind::list)))
      flag(kChoiceBeyondParser, culprit);
  }
  for (const Token& token : tokens) {
    if (token.kind == TokenKind::string && may_name_the_present(token.text))
      flag(kPresentTime, excerpt(token.text));
    if (!token.is_name()) continue;
    const std::string word = lower(token.unquoted());
    visit_word(word);
    if (leaves_a_choice(token, &token == &tokens.back() ? Token() : *(&token + 1)) ||
        (is_expression && token.is("SELECT")))
      flag(kChoiceBeyondParser, token.is("USING") ? "USING KEY" : upper(token.text));
    // The state of an aggregate may show the order of its rows, which its type and its final value do not.
    if (token.is("EXPORT_STATE") && !is_under_call(node, "finalize", *this) &&
        !is_under_call(node, "typeof", *this))
      flag(kChoiceBeyondParser, "EXPORT_STATE");
    // These stand for several conditions or for another FROM.
    if (token.is_any({"COLUMNS", "PIVOT", "UNPIVOT"}))
      footprint_.limit.lower_to({Understanding::text, {kBeyondParser, culprit}});
    if (is_expression) continue;
    if (language().is_internal_table(word) || word == "information_schema") flag_unknown_table(table(word));
    // It may be read any number of times.
    for (const Table* named : catalog_.all_named(word))
      for (int count = 0; count < 2; ++count) add_read(*named);
  }
}

}  // namespace emifuzz::mutators::sql
