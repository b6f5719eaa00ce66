#include "mutators/sql/transform/equivalences.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "mutators/sql/meaning/functions.h"
#include "mutators/sql/syntax/build.h"
#include "mutators/sql/transform/predicates.h"
#include "mutators/sql/types/sort_limits.h"

namespace emifuzz::mutators::sql {
namespace {

using Maybe = std::optional<Node>;

bool has_affinities(const Analysis& analysis) {
  return analysis.language().types.model == TypeModel::affinities;
}

bool is_row_valued(const Node& node, const Analysis& analysis) {
  return node.is(Kind::row) || (node.is(Kind::subquery) && analysis.at(node[0]).outputs.size() != 1);
}

bool is_scalar_comparison(const Node& node, const Analysis& analysis) {
  return is_comparison(node) && !is_row_valued(node[0], analysis);
}

/// Says whether the value is always 0, 1 or NULL.
bool is_boolean(const Node& node) {
  return is_comparison(node) || is_connective(node) || node.is(Kind::unary, "NOT") ||
         (node.kind >= Kind::postfix && node.kind <= Kind::exists);
}

bool reads_group_or_window(const Node& node) {
  return any_node(node, [](const Node& inner) { return is_aggregate_call(inner) || is_window_call(inner); });
}

Node negated_if(bool condition, Node predicate) {
  return condition ? negation(std::move(predicate)) : predicate;
}

Maybe doubly_negated(const Node& node, const Analysis& analysis) {
  return is_boolean(node) || is_filter(node, analysis) ? Maybe(negation(negation(node))) : std::nullopt;
}

Maybe repeated(const Node& node, const Analysis& analysis) {
  return is_boolean(node) || is_filter(node, analysis) ? Maybe(binary(node, "OR", node)) : std::nullopt;
}

Maybe with_likelihood(const Node& node, const Analysis& analysis) {
  if (!analysis.language().has(Capability::likelihood_hints)) return std::nullopt;
  return is_filter(node, analysis) ? Maybe(call("unlikely", node)) : std::nullopt;
}

Maybe between_as_range(const Node& node, const Analysis& /*analysis*/) {
  if (!node.is(Kind::between)) return std::nullopt;
  return negated_if(node.text != "BETWEEN",
                    binary(binary(node[0], ">=", node[1]), "AND", binary(node[0], "<=", node[2])));
}

/// The items of a list have no affinity, and only the left side gives a collation.
Maybe list_as_alternatives(const Node& node, const Analysis& analysis) {
  if (!node.is(Kind::in_list) || is_row_valued(node[0], analysis)) return std::nullopt;
  if (node[1].kids.empty())
    return reads_group_or_window(node) ? std::nullopt : Maybe(integer(node.text == "IN" ? 0 : 1));
  const Type left = analysis.at(node[0]).type;
  Node any;
  for (const Node& item : node[1].kids) {
    if (item.is(Kind::subquery) || !left.known() ||
        comparison_collation(left, analysis.at(item).type) != left.effective_collation())
      return std::nullopt;
    Node equal =
        binary(node[0], "=",
               item.is(Kind::literal) || !has_affinities(analysis) ? item : make(Kind::unary, "+", item));
    any = chained(Kind::binary, std::move(any), "OR", std::move(equal));
  }
  return negated_if(node.text != "IN", std::move(any));
}

Maybe equality_as_list(const Node& node, const Analysis& analysis) {
  if (!node.is(Kind::binary, "=") || !node[1].is(Kind::literal) || is_row_valued(node[0], analysis))
    return std::nullopt;
  return make(Kind::in_list, "IN", node[0], list_of(node[1], node[1]));
}

Maybe comparison_by_others(const Node& node, const Analysis& analysis) {
  if (!is_scalar_comparison(node, analysis)) return std::nullopt;
  const auto by = [&](std::string_view op) { return binary(node[0], op, node[1]); };
  if (node.text == "=") return binary(by("<="), "AND", by(">="));
  if (node.text == "<>") return binary(by("<"), "OR", by(">"));
  if (node.text == "<=" || node.text == ">=") return binary(by(node.text.substr(0, 1)), "OR", by("="));
  if (node.text == "<" || node.text == ">") return negation(by(node.text == "<" ? ">=" : "<="));
  if (node.text != "IS" && node.text != "IS NOT") return std::nullopt;
  return negated_if(node.text != "IS",
                    call("coalesce", by("="), binary(is_null(node[0]), "AND", is_null(node[1]))));
}

Maybe null_test_by_type(const Node& node, const Analysis& analysis) {
  // With sorts, a NULL has the type of its expression.
  if (!has_affinities(analysis)) return std::nullopt;
  const bool by_is =
      (node.is(Kind::binary, "IS") || node.is(Kind::binary, "IS NOT")) && is_null_literal(node[1]);
  if (!by_is && !node.is(Kind::postfix)) return std::nullopt;
  return binary(call(analysis.language().types.type_function, node[0]),
                mentions(node.text, "NOT") ? "<>" : "=", string_literal("null"));
}

Maybe rows_by_component(const Node& node, const Analysis& /*analysis*/) {
  if (!is_comparison(node) || !node[0].is(Kind::row) || !node[1].is(Kind::row) ||
      node[0].kids.size() != node[1].kids.size())
    return std::nullopt;
  const bool ranks = node.text != "<>" && (node.text.starts_with('<') || node.text.starts_with('>'));
  const bool differs =
      node.text == "<>" || node.text == "!=" || node.text == "IS NOT" || node.text == "IS DISTINCT FROM";
  Node all;
  for (std::size_t place = node[0].kids.size(); place-- > 0;) {
    if (is_truth_literal(node[1][place])) return std::nullopt;
    const auto by = [&](std::string_view op) { return binary(node[0][place], op, node[1][place]); };
    if (!all.present()) {
      all = by(node.text);
    } else if (ranks) {
      all = binary(by(node.text.substr(0, 1)), "OR", binary(by("="), "AND", std::move(all)));
    } else {
      all = binary(by(node.text), differs ? "OR" : "AND", std::move(all));
    }
  }
  return all;
}

/// Says whether an expression would mean the same inside a core with this scope.
bool can_move_into(const Node& expression, const Scope& scope) {
  return std::ranges::none_of(scope.sources, &Source::is_open) && !reads_group_or_window(expression) &&
         !any_node(expression, [&](const Node& inner) {
           return inner.is(Kind::column) && scope.resolve(inner.label, inner.text).source != nullptr;
         });
}

Maybe in_as_exists(const Node& node, const Analysis& analysis) {
  if (!node.is(Kind::in_query) || !is_filter(node, analysis) || analysis.uses_aliases()) return std::nullopt;
  const Node& body = node[1][slot::kBody];
  const Site& inner = analysis.at(body);
  if (!body.is(Kind::core) || inner.aggregates || inner.windows || node[1][slot::kLimit].present() ||
      node[1][slot::kWith].present() || !can_move_into(node[0], *inner.scope) ||
      contains(body[slot::kResults], Kind::star)) {
    return std::nullopt;
  }
  Node row = make(Kind::row);
  for (const Output& output : inner.outputs) row.kids.push_back(output.spelled());
  const std::string op = node.text.ends_with("IN") ? "=" : node.text.substr(0, node.text.find(' '));
  Node match =
      negated_if(node.text.ends_with("ALL"), binary(node[0], op, row.kids.size() == 1 ? row[0] : row));
  // NOT IN is true only if every comparison is false, and ALL only if every one is true. NULL is neither.
  if (!is_existential(node)) match = call("coalesce", std::move(match), integer(1));
  Node witness = query(core({integer(1)}, body[slot::kFrom], conjoin(body[slot::kWhere], std::move(match))));
  return negated_if(!is_existential(node), make(Kind::exists, "", std::move(witness)));
}

Maybe exists_as_count(const Node& node, const Analysis& /*analysis*/) {
  if (!node.is(Kind::exists)) return std::nullopt;
  return binary(make(Kind::subquery, "", query(core({call("count", make(Kind::star))}, derived(node[0])))),
                ">", integer(0));
}

Maybe through_subquery(const Node& node, const Analysis& analysis) {
  if (reads_group_or_window(node) || analysis.uses_aliases() ||
      (analysis.has_sorts() && !is_well_typed(node, analysis)))
    return std::nullopt;
  return make(Kind::subquery, "", query(core({node})));
}

Maybe through_case(const Node& node, const Analysis& /*analysis*/) {
  return case_when(is_null(node), null_literal(), node);
}

Maybe simple_case_as_searched(const Node& node, const Analysis& /*analysis*/) {
  if (!node.is(Kind::case_of) || !node[slot::kOperand].present()) return std::nullopt;
  Node searched = node;
  for (Node& branch : searched[slot::kBranches].kids)
    branch[0] = binary(node[slot::kOperand], "=", branch[0]);
  searched[slot::kOperand] = {};
  return searched;
}

Maybe filter_as_case(const Node& node, const Analysis& analysis) {
  if (!is_aggregate_call(node) || !node[slot::kFilter].present() || role_of(node) == Role::collecting)
    return std::nullopt;
  const std::vector<Node>& arguments = node[slot::kArguments].kids;
  const bool counts_rows = arguments.empty() || arguments[0].is(Kind::star);
  if (!counts_rows && analysis.at(arguments[0]).type.effective_collation() != Collation::binary)
    return std::nullopt;
  if (analysis.at(node[slot::kFilter]).type.forced) return std::nullopt;
  return labelled(
      call(node.text, case_when(node[slot::kFilter], counts_rows ? integer(1) : arguments[0], {})),
      node.label);
}

/// In a query whose types are not all known, only a well-typed condition and its parts may be rewritten. The
/// type of any other value may decide what the expression around it means.
bool lies_in_well_typed_condition(const Node& node, const Analysis& analysis) {
  if (is_connective(node) && is_filter(node, analysis)) return true;
  const Node* condition = &node;
  for (; !is_boolean(*condition); condition = analysis.at(*condition).parent)
    if (!condition->is_expression() && !condition->is(Kind::list)) return false;
  for (const Node* above = analysis.at(*condition).parent; above != nullptr;
       above = analysis.at(*above).parent)
    if (above->is(Kind::opaque) || (above->is(Kind::join) && above->text.starts_with("ASOF"))) return false;
  return is_well_typed(*condition, analysis);
}
constexpr auto kRewrites = std::to_array<Rewrite>(
    {doubly_negated, repeated, with_likelihood, between_as_range, list_as_alternatives, equality_as_list,
     comparison_by_others, null_test_by_type, rows_by_component, in_as_exists, exists_as_count,
     through_subquery, through_case, simple_case_as_searched, filter_as_case});

/// Copies keep their ids, so only a subquery that a rewrite made is unknown to the analysis.
Type type_after_rewrite(const Node& expression, const Analysis& analysis) {
  return infer_type(expression, [&](const Node& leaf) {
    if (leaf.id != 0) return analysis.at(leaf).type;
    return Type{type_after_rewrite(leaf[0][slot::kBody][slot::kResults][0][0], analysis).affinity};
  });
}

}  // namespace

bool is_replaceable(const Node& node, const Analysis& analysis) {
  const Site& site = analysis.at(node);
  if (!node.is_expression() || site.scope == nullptr || site.type.maybe_json ||
      is_row_valued(node, analysis) || is_truth_literal(node))
    return false;
  if (analysis.footprint().limit.understanding != Understanding::types &&
      !lies_in_well_typed_condition(node, analysis))
    return false;
  if (node.is(Kind::like) && mentions(node.text, "MATCH")) return false;
  const Node* parent = site.parent;
  if (parent->is(Kind::like) && mentions(parent->text, "MATCH")) return false;
  if (node.is(Kind::literal) && parent->is(Kind::unary, "-")) return false;
  // A literal may be of a narrower type than an expression of its value, and a shift shows the width.
  const auto shifts = [](const Site& each) {
    return each.node->is(Kind::binary, "<<") || each.node->is(Kind::binary, ">>");
  };
  if (site.type.sort == Sort::integer && node.is(Kind::literal) &&
      std::ranges::any_of(analysis.sites(), shifts))
    return false;
  while (parent->is(Kind::collate) || parent->is(Kind::unary, "+") || parent->is(Kind::unary, "-"))
    parent = analysis.at(*parent).parent;
  if (parent->is(Kind::ordering) || parent->is(Kind::grouping) || parent->is(Kind::select) ||
      parent->is(Kind::bound))
    return false;
  // A result column without an alias takes its name from its expression, and a query around it may use that.
  if (parent->is(Kind::result) && parent->label.empty() && contains(node, Kind::column) &&
      !is_boolean(node)) {
    const Node* select = analysis.enclosing(node, Kind::select);
    if (select->id != 1 || (*select)[slot::kOrderBy].present()) return false;
  }
  if (!parent->is(Kind::list)) return true;
  const Node& owner = *analysis.at(*parent).parent;
  return !owner.is(Kind::core) && !(owner.is(Kind::in_list) && parent->kids.size() == 1) &&
         !(owner.is(Kind::call, "likelihood") && &node != parent->kids.data());
}

std::optional<Node> rewritten(const Node& expression, Rewrite rewrite, const Analysis& analysis) {
  if (!is_replaceable(expression, analysis)) return std::nullopt;
  Maybe other = rewrite(expression, analysis);
  if (!other || !has_affinities(analysis) || is_filter(expression, analysis)) return other;
  return interchangeable(analysis.at(expression).type, type_after_rewrite(*other, analysis)) ? other
                                                                                             : std::nullopt;
}

std::span<const Rewrite> equivalent_expressions() { return kRewrites; }

std::optional<Node> without_row_operator(const Node& node, const Analysis& analysis) {
  return node.is(Kind::between) ? between_as_range(node, analysis) : rows_by_component(node, analysis);
}

std::optional<Node> as_difference(const Node& node, const Analysis& /*analysis*/) {
  if (!node.is(Kind::literal) || !node.text.starts_with('-')) return std::nullopt;
  const Node magnitude = literal(node.text.substr(1));
  // A zero would lose its sign, and the least integer would become a real.
  if (std::strtod(magnitude.text.c_str(), nullptr) == 0 ||
      !(is_integer_literal(magnitude) || mentions(magnitude.text, ".")))
    return std::nullopt;
  return binary(integer(0), "-", magnitude);
}

Maybe commuted(const Node& node, const Analysis& /*analysis*/) {
  return is_connective(node) ? Maybe(binary(node[1], node.text, node[0])) : std::nullopt;
}

Maybe mirrored_comparison(const Node& node, const Analysis& analysis) {
  if (!is_comparison(node) || is_truth_literal(node[0])) return std::nullopt;
  const auto agree = [&](const Node& left, const Node& right) {
    const Type a = analysis.at(left).type;
    const Type b = analysis.at(right).type;
    return comparison_collation(a, b) == comparison_collation(b, a) &&
           comparison_collation(a, b) != Collation::unknown;
  };
  if (node[0].is(Kind::row) && node[1].is(Kind::row)) {
    if (!std::ranges::equal(node[0].kids, node[1].kids, agree)) return std::nullopt;
  } else if (is_row_valued(node[0], analysis) || !agree(node[0], node[1])) {
    return std::nullopt;
  }
  std::string op = node.text;
  if (op != "<>" && (op[0] == '<' || op[0] == '>')) op[0] = op[0] == '<' ? '>' : '<';
  return binary(node[1], op, node[0]);
}

Maybe de_morgan(const Node& node, const Analysis& /*analysis*/) {
  if (!is_connective(node)) return std::nullopt;
  return negation(binary(negation(node[0]), node.text == "AND" ? "OR" : "AND", negation(node[1])));
}

}  // namespace emifuzz::mutators::sql
