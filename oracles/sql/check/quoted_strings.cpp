#include "oracles/sql/check/quoted_strings.h"

#include <vector>

#include "mutators/sql/meaning/analysis.h"
#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/printer.h"

namespace emifuzz::oracles::sql {

void resolve_quoted_strings(m::Node& query, std::string_view written, Database& database) {
  m::Syntax strict = database.syntax();
  const char quote = strict.strict_name_quote;
  if (quote == 0 || written.find(strict.name_quotes.front()) == std::string_view::npos) return;
  strict.name_quotes = {&quote, 1};

  const m::Node original = query;
  const m::Analysis analysis(original, database.catalog());
  const std::vector<const m::Node*> unbound = m::nodes_where(original, [&](const m::Node& node) {
    return node.is(m::Kind::column) && node.label.empty() && analysis.at(node).binding.source == nullptr;
  });
  const auto make_string = [](m::Node& tree, const m::Node& word) {
    m::Node& target = *m::find(tree, word.id);
    target = m::string_literal(word.text);
    target.id = word.id;
  };
  const auto is_rejected = [&](const m::Node& tree) {
    return database.query("EXPLAIN " + m::spell(tree, strict)).status == Status::rejected;
  };
  if (unbound.empty() || analysis.footprint().hazard.empty() || !is_rejected(original)) return;
  for (const m::Node* word : unbound) make_string(query, *word);
  // An alias is not bound either. Each word that the engine takes as a name becomes one again.
  for (const m::Node* word : unbound) {
    if (m::Node named = m::replaced(query, word->id, *word); !is_rejected(named)) query = std::move(named);
  }
}

}  // namespace emifuzz::oracles::sql
