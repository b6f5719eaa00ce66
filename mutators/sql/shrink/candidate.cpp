#include "mutators/sql/shrink/candidate.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/printer.h"

namespace emifuzz::mutators::sql {
namespace {

constexpr int kMark = -1;
constexpr std::size_t kNode = 100;

template <std::size_t kCount>
std::size_t rank_among(const std::array<std::string_view, kCount>& simplest_first, std::string_view text) {
  return static_cast<std::size_t>(std::ranges::find(simplest_first, text) - simplest_first.begin());
}

std::size_t own_complexity(const Node& node) {
  static constexpr std::array<std::string_view, 5> kLiterals = {"1", "0", "2", "NULL", "'a'"};
  static constexpr std::array<std::string_view, 6> kJoins = {"JOIN",      ",",          "CROSS JOIN",
                                                             "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"};
  static constexpr std::array<std::string_view, 6> kTypes = {"", "INT", "TEXT", "REAL", "NUMERIC", "INTEGER"};
  static constexpr std::array<std::string_view, 6> kOperators = {"=", "<", ">", "IS", "AND", "+"};
  // Of two names with the same stem, the one with the lower number is the simpler.
  const std::size_t serial = node.text.empty() ? 0 : static_cast<unsigned char>(node.text.back()) % 16;
  switch (node.kind) {
    case Kind::none:
    case Kind::list:
    case Kind::words:
    case Kind::result: return 0;
    case Kind::literal: return kNode / 2 + 4 * rank_among(kLiterals, node.text) + node.text.size();
    case Kind::column:
    case Kind::table: return kNode + serial;
    case Kind::star: return 2 * kNode;
    case Kind::join:
      return kNode + 10 * rank_among(kJoins, node.text) + (node[slot::kOn].present() ? kNode + 20 : 0) +
             (node.text.starts_with("NATURAL") ? 9 * kNode + node.text.size()
                                               : 4 * kNode * node[slot::kUsing].kids.size());
    case Kind::compound: return node.text == "UNION ALL" ? kNode : kNode + 10 + node.text.size();
    case Kind::binary: return kNode + rank_among(kOperators, node.text) + node.text.size();
    case Kind::column_definition: return kNode + rank_among(kTypes, node.label);
    case Kind::cast: return kNode + rank_among(kTypes, node.text);
    case Kind::call:
      return kNode + (node.text == "count" || node.text == "min" ? 0 : node.text.size()) + node.label.size();
      // Each of these weighs more than its plainer restatement.
    case Kind::postfix:
    case Kind::in_list:
    case Kind::between:
    case Kind::collate: return 4 * kNode + node.text.size();
    case Kind::key:
    case Kind::add_column:
    case Kind::generated:
    case Kind::subquery: return 7 * kNode + node.text.size() + node.label.size();
    case Kind::derived:
    case Kind::opaque_table:
    case Kind::create_virtual: return 14 * kNode;
    // Each step by which a series is shortened must count.
    case Kind::table_call:
      return 14 * kNode +
             static_cast<std::size_t>(32 * std::log2(static_cast<double>(series_length(node)) + 1));
    case Kind::create_view:
    case Kind::cte: return 18 * kNode + node.label.size();
    case Kind::create_index: {
      const std::vector<Node>& terms = node[slot::kIndexTerms].kids;
      const auto is_computed = [](const Node& term) { return !term[0].is(Kind::column); };
      return kNode + node.label.size() +
             kNode * static_cast<std::size_t>(std::ranges::count_if(terms, is_computed));
    }
    default: return kNode + node.text.size() + node.label.size();
  }
}

}  // namespace

Candidate::Candidate(std::vector<Node> set_up, Node query, int site, std::vector<Node> arguments)
    : tree_(list_of(list(std::move(set_up)), std::move(query), list(std::move(arguments)))) {
  Node* marked = find(tree_[1], site);
  walk(tree_, [&](Node& node) { node.id = &node == marked ? kMark : 0; });
}

int Candidate::site() const {
  int count = 0;
  int found = 0;
  walk(query(), [&](const Node& node) {
    ++count;
    if (node.id == kMark && found == 0) found = count;
  });
  return found;
}

std::vector<std::string> Candidate::set_up_text(const Syntax& syntax) const {
  std::vector<std::string> statements;
  for (const Node& statement : set_up()) statements.push_back(spell(statement, syntax));
  return statements;
}

void Candidate::overwrite(Node& node, Node replacement) {
  if (node.id == kMark) replacement.id = kMark;
  node = std::move(replacement);
}

std::size_t complexity(const Node& tree) {
  std::size_t sum = 0;
  walk(tree, [&](const Node& node) { sum += own_complexity(node); });
  return sum;
}

}  // namespace emifuzz::mutators::sql
