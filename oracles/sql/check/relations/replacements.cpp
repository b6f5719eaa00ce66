#include <fmt/format.h>

#include "mutators/sql/syntax/parser.h"
#include "oracles/sql/check/relations/lists.h"

namespace emifuzz::oracles::sql {
namespace {

constexpr std::size_t kLongestList = 20;

bool is_operator(const Subject& subject, const Node& site) {
  return site.is_expression() && !site.is(Kind::literal) && !site.is(Kind::column) &&
         m::is_replaceable(site, subject.analysis);
}

/// Takes the first rewrite that applies, counting from the variant, so that few steps are wasted. A site is
/// either an expression, or a core or a compound.
Derived first_rewrite(const Subject& subject, const Node& site, const Step& step) {
  const auto rewrites = site.is_expression() ? m::equivalent_expressions() : m::equivalent_queries();
  for (std::size_t tried = 0; tried < rewrites.size(); ++tried) {
    const m::Rewrite rewrite = rewrites[(step.variant + tried) % rewrites.size()];
    const std::optional<Node> other = site.is_expression() ? m::rewritten(site, rewrite, subject.analysis)
                                                           : rewrite(site, subject.analysis);
    if (other) return subject.equals_with(site, other);
  }
  return std::nullopt;
}

bool is_foldable(const Subject& subject, const Node& site) {
  if (!site.is(Kind::subquery) && !site.is(Kind::exists) && !site.is(Kind::in_query)) return false;
  if (!m::is_replaceable(site, subject.analysis) || subject.analysis.is_correlated(site.kids.back()) ||
      subject.analysis.uses_aliases())
    return false;
  // The subquery's value is asked for under the outermost WITH alone.
  for (const Node* above = subject.at(site).parent; above != &subject.query;
       above = subject.at(*above).parent) {
    if (above->is(Kind::with) || (above->is(Kind::select) && (*above)[slot::kWith].present())) return false;
  }
  return true;
}

/// Returns a constant with this value and affinity, if the engine reads it back exactly.
std::optional<Node> constant_for(const Subject& subject, const Value& value, m::Affinity affinity) {
  std::optional<Node> constant = m::parse_expression(literal_of(value), m::kNotation);
  if (!constant || !constant->is(Kind::literal) || affinity == m::Affinity::unknown) return std::nullopt;
  if (affinity != m::Affinity::none)
    constant = m::make(Kind::cast, m::type_name_of(affinity), std::move(*constant));
  return subject.ask("SELECT " + subject.spell(*constant)) == Rows{{value}} ? constant : std::nullopt;
}

/// Returns a constant of the very type of `column` for each row of `from`, which may be absent.
std::optional<std::vector<Node>> typed_constants(const Subject& subject, const Node& column, Node from) {
  const Node type = m::call(subject.language().types.type_function, column);
  const std::optional<Rows> rows = subject.ask(subject.instead(
      m::core({m::make(Kind::cast, "TEXT", column), m::make(Kind::cast, "TEXT", type)}, std::move(from))));
  if (!rows) return std::nullopt;
  std::vector<Node> constants;
  for (const Row& row : *rows) {
    const auto* name = std::get_if<std::string>(&row.back());
    std::optional<Node> constant =
        name == nullptr ? std::nullopt
                        : m::parse_expression(fmt::format("CAST({} AS {})", literal_of(row.front()), *name),
                                              m::kNotation);
    if (!constant) return std::nullopt;
    constants.push_back(std::move(*constant));
  }
  return constants;
}

/// An engine that cannot name a type gets constants only for integers and truths, whose width changes no
/// value.
Derived fold_by_sort(const Subject& subject, const Node& site) {
  const bool is_list = site.is(Kind::in_query);
  const m::Sort sort =
      is_list
          ? subject.at(site[1]).outputs.empty() ? m::Sort::other : subject.at(site[1]).outputs[0].type.sort
          : subject.at(site).type.sort;
  if ((sort != m::Sort::integer && sort != m::Sort::boolean) ||
      (is_list && (!site.text.ends_with("IN") || site[0].is(Kind::row))))
    return std::nullopt;
  const std::optional<Rows> rows = subject.ask(
      subject.instead(is_list ? m::select_all(m::derived(site[1]))[slot::kBody] : m::core({site})));
  if (!rows || rows->empty() || rows->size() > kLongestList) return std::nullopt;
  std::vector<Node> constants;
  for (const Row& row : *rows)
    constants.push_back(
        m::make(Kind::cast, m::type_name_of(m::Sort::integer), m::literal(literal_of(row.front()))));
  // A number beyond 63 bits comes as a text.
  if (m::any_node(m::list(constants), m::is_string_literal)) return std::nullopt;
  return subject.equals_with(
      site, is_list ? m::make(Kind::in_list, site.text, site[0], m::list(std::move(constants)))
                    : constants.front());
}

Derived fold_typed_subquery(const Subject& subject, const Node& site) {
  if (subject.language().types.type_function.empty()) return fold_by_sort(subject, site);
  if (!site.is(Kind::in_query)) {
    const auto constants = typed_constants(subject, site, {});
    return constants && constants->size() == 1 ? subject.equals_with(site, constants->front()) : std::nullopt;
  }
  const Node& body = site[1][slot::kBody];
  if (!site.text.ends_with("IN") || site[0].is(Kind::row) || !body.is(Kind::core) ||
      !body[slot::kResults][0].is(Kind::result))
    return std::nullopt;
  Node named = site[1];
  named[slot::kBody][slot::kResults][0].label = "folded";
  auto constants = typed_constants(subject, m::column("", "folded"), m::derived(std::move(named)));
  if (!constants || constants->empty() || constants->size() > kLongestList) return std::nullopt;
  return subject.equals_with(site,
                             m::make(Kind::in_list, site.text, site[0], m::list(std::move(*constants))));
}

std::optional<Node> folded_list(const Subject& subject, const Node& site) {
  const std::vector<m::Output>& outputs = subject.at(site[1]).outputs;
  if (outputs.size() != 1 || !site[1][slot::kBody].is(Kind::core)) return std::nullopt;
  // A list brings no affinity and no collation of its own to the comparison.
  const m::Type left = subject.at(site[0]).type;
  const m::Type right = outputs[0].type;
  if (!left.known() || right.maybe_json || comparison_collation(left, right) != left.effective_collation() ||
      (right.affinity != m::Affinity::none && right.affinity != left.affinity)) {
    return std::nullopt;
  }
  const std::optional<Rows> rows =
      subject.ask(subject.instead(m::select_all(m::derived(site[1]))[slot::kBody]));
  // Before an empty list SQLite drops the left side, and with it any aggregate or collation.
  if (!rows || rows->size() > kLongestList ||
      (rows->empty() && (left.forced || m::contains(site[0], Kind::call))))
    return std::nullopt;
  Node items = m::list_of();
  for (const Row& row : *rows) {
    std::optional<Node> item = constant_for(subject, row[0], m::Affinity::none);
    if (!item) return std::nullopt;
    items.kids.push_back(std::move(*item));
  }
  return m::make(Kind::in_list, site.text, site[0], std::move(items));
}

Derived fold_subquery(const Subject& subject, const Node& site, const Step& /*step*/) {
  if (subject.has_sorts()) return fold_typed_subquery(subject, site);
  if (site.is(Kind::in_query)) return subject.equals_with(site, folded_list(subject, site));
  const std::optional<Rows> rows = subject.ask(subject.instead(m::core({site})));
  if (!rows || rows->size() != 1) return std::nullopt;
  return subject.equals_with(site,
                             constant_for(subject, rows->front().front(), subject.at(site).type.affinity));
}

bool is_limit(const Subject& subject, const Node& site) {
  return subject.has_sorts() && m::is_integer_literal(site) && subject.at(site).parent->is(Kind::select);
}

bool is_bindable(const Subject& subject, const Node& site) {
  if (is_limit(subject, site)) return true;
  // The shell's .parameter command has no safe way to write these characters.
  return site.is(Kind::literal) && site.text.find_first_of("\"\\\n\r") == std::string::npos &&
         m::is_replaceable(site, subject.analysis);
}

Derived bind_parameter(const Subject& subject, const Node& site, const Step& /*step*/) {
  if (m::contains(subject.query, Kind::parameter)) return std::nullopt;
  const std::optional<m::BoundQuery> bound =
      subject.language().bind(site, is_limit(subject, site) ? m::Sort::any : subject.at(site).type.sort,
                              [&](const Node& parameter) { return subject.with(site, parameter); });
  if (!bound) return std::nullopt;
  return subject.equals(bound->query, bound->preparation, bound->undo);
}

bool is_hideable(const Subject& subject, const Node& site) {
  if (!m::is_filter(site, subject.analysis)) return false;
  const Node* owner = subject.at(site).parent;
  while (owner->is_expression()) owner = subject.at(*owner).parent;
  return (!m::mentions(owner->text, "FULL") || subject.dialect.has(m::OptionalSyntax::free_full_join)) &&
         !m::any_node(site, [](const Node& node) { return node.is(Kind::like, "MATCH"); });
}

/// At the whole query, hides every WHERE, ON and HAVING at once.
Derived opaque_filter(const Subject& subject, const Node& site, const Step& /*step*/) {
  if (!is_whole_query(subject, site)) return subject.equals_with(site, m::truth_of(site));
  Node hidden = site;
  m::walk(hidden, [&](Node& node) {
    for (Node& kid : node.kids) {
      if ((node.is(Kind::core) || node.is(Kind::join)) && kid.is_expression() &&
          is_hideable(subject, *subject.at(kid).node))
        kid = m::truth_of(kid);
    }
  });
  return hidden == site ? std::nullopt : subject.equals_with(site, hidden);
}

}  // namespace

std::vector<Relation> replacements() {
  return {
      {.info = {"equivalent-expression", kReplace,
                "an expression equals another way to write it: IN as OR or EXISTS, BETWEEN as a range, a row "
                "value by its parts",
                "affinity and collation stay the same"},
       .weight = 12,
       .variants = m::equivalent_expressions().size(),
       .applies = is_operator,
       .derive = first_rewrite},
      {.info = {"row-by-parts", kReplace,
                "a comparison of row values equals those of their parts, wherever it stands",
                "as for equivalent-expression"},
       .weight = 12,
       .applies =
           [](const Subject&, const Node& site) {
             return (site.is(Kind::between) || site.is(Kind::binary)) && site[0].is(Kind::row);
           },
       .derive = by_rewrite<m::without_row_operator>,
       .needs = {Capability::standard_rows}},
      {.info = {"negative-literal", kReplace, "a negative literal equals zero minus its magnitude",
                "it is not zero, or the least integer"},
       .weight = 2,
       .applies = [](const Subject&,
                     const Node& site) { return site.is(Kind::literal) && site.text.starts_with('-'); },
       .derive = by_rewrite<m::as_difference>},
      {.info = {"equivalent-query", kReplace,
                "DISTINCT equals GROUP BY, ON equals WHERE, USING equals ON, min equals the first row, UNION "
                "equals DISTINCT over UNION ALL, a window equals a named one",
                "the names and the types of the results stay the same"},
       .weight = 8,
       .variants = m::equivalent_queries().size(),
       .applies = is_analysed<Kind::core, Kind::compound>,
       .derive = first_rewrite,
       .understanding = Understanding::types},
      {.info = {"fold-subquery", kReplace, "a subquery equals the value, or the list, that it gives",
                "it is not correlated, and a constant can have its value and affinity"},
       .weight = 5,
       .applies = is_foldable,
       .derive = fold_subquery,
       .rests_on_rows = true},
      {.info = {"bound-parameter", kReplace, "a bound parameter equals the literal",
                "the literal is not a column's number"},
       .weight = 1,
       .applies = is_bindable,
       .derive = bind_parameter},
      {.info = {"opaque-filter", kReplace,
                "a condition equals CASE WHEN condition THEN 1 ELSE 0 END, which no planner can use",
                "it is a WHERE, ON or HAVING, or a part of one"},
       .weight = 24,
       .applies =
           [](const Subject& subject, const Node& site) {
             return is_whole_query(subject, site) || is_hideable(subject, site);
           },
       .derive = opaque_filter},
  };
}

}  // namespace emifuzz::oracles::sql
