#include <algorithm>
#include <map>

#include "mutators/sql/generate/cases.h"
#include "mutators/sql/generate/generator.h"
#include "mutators/sql/generate/parsed_case.h"
#include "mutators/sql/transform/polarity.h"
#include "mutators/sql/transform/predicates.h"
#include "mutators/sql/transform/restructure.h"
#include "mutators/sql/types/sort_limits.h"

namespace emifuzz::mutators::sql {
namespace {

constexpr std::size_t kMostTables = 4;

bool is_own_statement(const Node& statement, const Table& table) {
  if (statement.is(Kind::create_index)) return statement[slot::kIndexedTable].text == table.name;
  if (statement.is(Kind::add_column)) return statement[0].text == table.name;
  if (statement.is(Kind::insert))
    return statement[slot::kTarget].text == table.name && !contains(statement[slot::kRows], Kind::core) &&
           !statement[slot::kUpserts].present();
  return statement.is(Kind::create_table, table.name);
}

/// Copies one table of the donor, with its indexes and rows, under a new name.
void copy_table(ParsedCase& host, const ParsedCase& donor, Random& random) {
  const Table& table = random.pick(donor.catalog.tables());
  const std::string name = "u" + std::to_string(host.catalog.tables().size());
  // The host may lack the definition of a type, or have another collation.
  const auto needs_its_case = [&](const Column& column) {
    const RareType* rare = host.catalog.language().types.rare(column.rare_sort);
    return (rare != nullptr && !rare->definition.empty()) || (rare == nullptr && !column.collation.empty());
  };
  if (!table.ordinary() || table.is_partitioned() || std::ranges::any_of(table.columns, needs_its_case) ||
      contains(table.definition, Kind::references) || host.catalog.find(name) != nullptr)
    return;
  for (Node statement : donor.set_up) {
    if (!is_own_statement(statement, table)) continue;
    if (statement.is(Kind::create_table)) statement.text = name;
    if (statement.is(Kind::create_index)) statement.text = name + "_" + statement.text;
    walk(statement, [&](Node& node) {
      if (node.is(Kind::table, table.name)) node.text = name;
    });
    host.catalog.learn(statement);
    host.set_up.push_back(std::move(statement));
  }
}

/// A fragment is an expression of another case, with the sort of each of its columns in the order of a walk.
struct Fragment {
  const Node* expression;
  std::vector<Sort> sorts;
};

/// Collects the conditions and computed results that stay valid over any columns of the same sorts. With
/// sorts, a result would change the type of a column, so only conditions are taken.
void collect_fragments(const Node& query, const Catalog& catalog, std::vector<Fragment>& fragments) {
  const std::optional<Analysis> analysis = catalog.language().types.model == TypeModel::sorts
                                               ? std::optional<Analysis>(std::in_place, query, catalog)
                                               : std::nullopt;
  const auto needs_its_query = [](const Node& node) {
    return node.is(Kind::select) || node.is(Kind::like, "MATCH") || is_aggregate_call(node) ||
           is_window_call(node);
  };
  walk(query, [&](const Node& node) {
    if (!node.is(Kind::core) && !node.is(Kind::join) && !node.is(Kind::result) && !is_connective(node))
      return;
    for (const Node& kid : node.kids) {
      if (!kid.is_expression() || kid.kids.empty() || any_node(kid, needs_its_query) ||
          (analysis && node.is(Kind::result)))
        continue;
      Fragment fragment{&kid};
      walk(kid, [&](const Node& part) {
        if (part.is(Kind::column) || is_opaque(part))
          fragment.sorts.push_back(analysis ? analysis->at(part).type.sort : Sort::any);
      });
      if (std::ranges::count(fragment.sorts, Sort::other) == 0 &&
          (!analysis || is_well_typed(kid, *analysis)))
        fragments.push_back(std::move(fragment));
    }
  });
}

/// Replaces the columns of a fragment with visible ones. Two uses of one column get the same replacement.
Node rebound(const Fragment& fragment, const Visible& visible, Generator& generator) {
  std::map<std::pair<std::string, std::string>, Node> columns;
  auto sort = fragment.sorts.begin();
  Node copy = *fragment.expression;
  for (Node* node : nodes_where(copy, [](const Node& part) { return part.is(Kind::column); })) {
    const auto [entry, is_new] = columns.try_emplace({node->label, node->text});
    if (is_new)
      entry->second = *sort == Sort::any ? generator.expressions().any_column(visible)
                                         : generator.expressions().operand_of(*sort, visible, 0);
    *node = entry->second;
    ++sort;
  }
  return copy;
}

/// Puts a fragment into a query. Returns nothing if the query does not fit the catalog or has no place for
/// it.
std::optional<Node> spliced(Node query, const Fragment& fragment, const Catalog& catalog,
                            Generator& generator) {
  const int size = number(query);
  const Analysis analysis(query, catalog);
  if (size > ParsedCase::kLargestQuery || !analysis.footprint().hazard.empty()) return std::nullopt;
  std::vector<const Site*> places;
  for (const Site& site : analysis.sites()) {
    const Node& node = *site.node;
    if (site.scope == nullptr) continue;
    if (node.is(Kind::core)
            ? node[slot::kFrom].present()
            : is_free_place(node, analysis) &&
                  !analysis.at(*analysis.enclosing(node, Kind::core)).aggregates &&
                  ((site.parent->is(Kind::result) && !analysis.has_sorts()) || is_filter(node, analysis)))
      places.push_back(&site);
  }
  if (places.empty()) return std::nullopt;
  const Site& site = *generator.random().pick(places);
  Node inserted = rebound(fragment, Visible::of(*site.scope, catalog), generator);
  Node& target = *find(query, site.node->id);
  if (target.is(Kind::core)) {
    target[slot::kWhere] =
        conjoin(generator.random().percent(50) ? target[slot::kWhere] : Node(), std::move(inserted));
  } else {
    target = std::move(inserted);
  }
  return query;
}

/// Whether a query of another case is valid here too. Generated cases share their names, so many are.
bool fits(Node& query, const Catalog& catalog) {
  number(query);
  const Analysis analysis(query, catalog);
  // What a name without a table, or a star, stands for depends on the other columns.
  return analysis.footprint().hazard.empty() && analysis.footprint().limit.cause.empty() &&
         !any_node(query, [&](const Node& node) {
           return (node.is(Kind::star) && !analysis.at(*analysis.at(node).parent).parent->is(Kind::call)) ||
                  merges_columns(node) || (node.is(Kind::column) && node.label.empty());
         });
}

}  // namespace

std::string cross_cases(std::string_view script, std::string_view other, const Dialect& dialect,
                        Random& random) {
  ParsedCase host(script, dialect.language());
  const ParsedCase donor(other, dialect.language());
  if (host.catalog.tables().empty() || donor.catalog.tables().empty())
    return mutate_case(script, {}, dialect, random);
  const bool copies_table = host.catalog.tables().size() < kMostTables &&
                            host.set_up.size() < ParsedCase::kLongestSetUp && random.percent(50);
  if (copies_table) copy_table(host, donor, random);

  Generator generator(random, dialect, host.catalog, Policy::draw(random, dialect),
                      ValuePool::of(host.set_up, dialect.language(), random));
  std::vector<Fragment> fragments;
  for (const Node& query : donor.queries) collect_fragments(query, donor.catalog, fragments);
  random.shuffle(host.queries);
  host.queries.resize(dialect.language().generation.queries_per_case);
  for (std::size_t index = 0; index < host.queries.size(); ++index) {
    Node& query = host.queries[index];
    if (index < donor.queries.size() && random.percent(40)) {
      if (Node borrowed = without_index_hints(donor.queries[index]); fits(borrowed, host.catalog)) {
        query = std::move(borrowed);
        continue;
      }
    }
    // Only a fresh query can read a copied table.
    const bool is_kept = query.present() && !fragments.empty() && !random.percent(copies_table ? 50 : 10);
    std::optional<Node> child =
        is_kept ? spliced(std::move(query), random.pick(fragments), host.catalog, generator) : std::nullopt;

    query = child ? std::move(*child) : generator.queries().source_query();
  }
  return std::move(host).text();
}

}  // namespace emifuzz::mutators::sql
