#include <algorithm>

#include "mutators/sql/syntax/parser.h"
#include "oracles/sql/check/relations/lists.h"

namespace emifuzz::oracles::sql {
namespace {

/// Added rows get rowids from here on, by which they are found again.
constexpr std::int64_t kFirstAddedRowid = 7'000'001;

bool is_changeable_table(const Subject& subject, const Node& site) {
  // A full-text table may take its content from another.
  return is_plainly_writable(subject, site) && !subject.analysis.footprint().reads_virtual_table();
}

/// Returns the conditions of WHERE that a row of this table passes or fails by itself. The result is absent
/// if failing them would not make the row irrelevant to the whole query.
Node own_filter(const Subject& subject, const Node& site) {
  const m::Source* source = subject.at(site).binding.source;
  const std::vector<const m::Table*>& reads = subject.analysis.footprint().reads;
  Node filter;
  if (std::ranges::count(reads, source->table) != 1 || !m::contributes_row_by_row(site, subject.analysis))
    return filter;
  for (const Node* conjunct : m::conjuncts_of((*source->owner)[slot::kWhere])) {
    if (reads_only(subject, *conjunct, source)) filter = m::conjoin(std::move(filter), *conjunct);
  }
  return filter;
}

bool has_own_filter(const Subject& subject, const Node& site) {
  return is_changeable_table(subject, site) && own_filter(subject, site).present();
}

std::string delete_where(const Subject& subject, const Node& site, Node condition) {
  return subject.spell(
      m::make(Kind::delete_from, "", Node(), m::without_index_hints(site), std::move(condition)));
}

Derived delete_failing_rows(const Subject& subject, const Node& site, const Step& /*step*/) {
  return subject.equals(subject.sql,
                        {delete_where(subject, site, m::negation(m::truth_of(own_filter(subject, site))))});
}

std::vector<Node> noise(const Subject& subject, const Node& site, m::Generator& generator) {
  const m::Table& table = *ordinary_table_at(subject, site);
  std::vector<Node> values;
  for (int rows = generator.random().between(1, 3); rows > 0; --rows) {
    for (const m::Column* column : table.writable()) {
      values.push_back(!table.strict && generator.random().percent(25)
                           ? m::outlier(generator.random())
                           : generator.changes().value_for(table, *column));
    }
  }
  return values;
}

/// Inserts the arguments as rows, and deletes those of them for which `doomed` is true.
Derived with_added_rows(const Subject& subject, const Node& site, const Step& step, Node doomed) {
  const m::Table& table = *ordinary_table_at(subject, site);
  if (!table.has_rowid() || step.arguments.empty()) return std::nullopt;
  std::vector<const m::Column*> columns = table.writable();
  std::erase_if(columns, [](const m::Column* column) { return column->rowid; });
  Node names = m::list_of(m::make(Kind::name, "rowid"));
  for (const m::Column* column : columns) names.kids.push_back(m::make(Kind::name, column->name));
  Node rows = m::make(Kind::values);
  std::int64_t rowid = kFirstAddedRowid;
  for (std::size_t next = 0; next < step.arguments.size(); next += table.writable().size()) {
    Node& row = rows.kids.emplace_back(m::make(Kind::row, "", m::integer(rowid++)));
    for (std::size_t place = 0; place < columns.size(); ++place)
      row.kids.push_back(step.arguments[(next + place) % step.arguments.size()]);
  }
  const Node is_added = m::make(Kind::between, "BETWEEN", m::column("", "rowid"),
                                m::integer(kFirstAddedRowid), m::integer(rowid - 1));
  if (subject.ask(subject.spell(
          m::query(m::core({m::integer(1)}, m::without_index_hints(site), is_added)))) != Rows())
    return std::nullopt;
  const Node insert =
      m::insert_into("INSERT OR IGNORE", m::table(table.name), std::move(names), m::query(std::move(rows)));
  return subject.equals(subject.sql, {subject.spell(insert),
                                      delete_where(subject, site, m::conjoin(is_added, std::move(doomed)))});
}

/// Without rowids or OR IGNORE, the rows are filtered on their way in.
Derived add_failing_rows(const Subject& subject, const Node& site, const Step& step) {
  const Node passes = m::truth_of(own_filter(subject, site));
  if (subject.dialect.has(Capability::rowids) && subject.dialect.has(Capability::conflict_clauses))
    return with_added_rows(subject, site, step, passes);
  const m::Source& source = *subject.at(site).binding.source;
  const std::vector<const m::Column*> columns = source.table->visible();
  if (step.arguments.size() < columns.size() || columns != source.table->writable()) return std::nullopt;
  // A CAST gives a text the collation of the connection, and not that of its column.
  const auto is_collated = [&](const Node& node) {
    const m::Column* column = subject.at(node).binding.column;
    return column != nullptr &&
           (!column->collation.empty() ||
            (column->type.sort == m::Sort::text && subject.dialect.has(Capability::collated_text)));
  };
  if (m::any_node(own_filter(subject, site),
                  [&](const Node& node) { return node.id != 0 && is_collated(node); }))
    return std::nullopt;
  std::vector<Node> row;
  for (const m::Column* column : columns)
    row.push_back(m::result(m::make(Kind::cast, column->declared, step.arguments[row.size()]), column->name));
  const Node failing = m::core(
      {m::make(Kind::star)}, m::derived(m::query(m::core(std::move(row))), source.name), m::negation(passes));
  return subject.equals(
      subject.sql, {subject.spell(m::insert_into("INSERT", m::table(site.text), {}, m::query(failing)))});
}

bool has_probeable_where(const Subject& subject, const Node& site) {
  return &site == &subject.query[slot::kBody] && site.is(Kind::core) && site[slot::kFrom].present() &&
         site[slot::kWhere].present() && !subject.analysis.uses_aliases();
}

std::vector<Node> guard_and_payload(const Subject& subject, const Node& site, m::Generator& generator) {
  Node guard = predicate_at(subject, site, generator, 0);
  return {m::conjoin(std::move(guard), predicate_at(subject, site, generator, 0)),
          predicate_at(subject, site, generator)};
}

Derived dead_branch(const Subject& subject, const Node& site, const Step& step) {
  const Node& where = site[slot::kWhere];
  const auto never = [&](const Node& condition) {
    return subject.ask(subject.instead(
               m::core({m::integer(1)}, site[slot::kFrom], m::truth_of(condition)))) == Rows();
  };
  if (where.is(Kind::binary, "OR") && step.variant == 0) {
    for (const std::size_t side : {0U, 1U}) {
      if (never(where[side])) return subject.equals_with(where, where[1 - side]);
    }
  }
  if (step.arguments.size() != 2 || !never(step.arguments[0])) return std::nullopt;
  if (step.variant == 1)
    return subject.equals_with(where, m::case_when(step.arguments[0], step.arguments[1], where));
  return subject.equals_with(where, m::binary(where, "OR", m::conjoin(step.arguments[0], step.arguments[1])));
}

Derived unrelated_table(const Subject& subject, const Node& site, const Step& step) {
  std::optional<Node> joined = m::without_stars(site, subject.analysis);
  if (!joined || step.arguments.size() != 1 || !subject.is_free("unrelated") ||
      !subject.is_free("unrelated_key"))
    return std::nullopt;
  const Node key = m::column("unrelated", "unrelated_key");
  const auto constant_rows = [&](Node where) {
    return m::derived(m::query(m::core({m::result(m::integer(1), key.text)}, {}, std::move(where))),
                      key.label);
  };
  const auto spelled = [&](const char* sql) {
    return subject.spell(m::parse_statement(sql, m::kNotation).tree);
  };
  Node& from = (*joined)[slot::kFrom];
  switch (step.variant) {
    case 0: from = m::make(Kind::join, "JOIN", from, constant_rows({})); break;
    case 1:
      from =
          m::make(Kind::join, "LEFT JOIN", from, constant_rows({}), m::binary(key, "=", step.arguments[0]));
      break;
    case 2:
      if (!subject.dialect.has(m::OptionalSyntax::full_join)) return std::nullopt;
      from = m::make(Kind::join, "FULL JOIN", from, constant_rows(m::integer(0)),
                     m::binary(key, "=", step.arguments[0]));
      break;
    default:
      from =
          m::make(Kind::join, "LEFT JOIN", from, m::table(key.label), m::binary(key, "=", step.arguments[0]));
      return subject.equals(subject.with(site, *joined),
                            {spelled("CREATE TABLE unrelated(unrelated_key INTEGER PRIMARY KEY)"),
                             spelled("INSERT INTO unrelated VALUES (0), (1), (2)")});
  }
  return subject.equals_with(site, joined);
}

}  // namespace

std::vector<Relation> irrelevant_data() {
  return {
      {.info = {"delete-unmatched", kInclude, "deleting the rows that fail WHERE changes nothing",
                "the table is read once, and no outer join pads it; no triggers or foreign keys"},
       .weight = 2,
       .applies = has_own_filter,
       .derive = delete_failing_rows},
      {.info = {"add-noise", kInclude, "adding rows that fail WHERE, outliers among them, changes nothing",
                "as for delete-unmatched; in SQLite, the table has a rowid"},
       .weight = 1,
       .applies = has_own_filter,
       .invent = noise,
       .derive = add_failing_rows},
      {.info = {"add-and-remove", kInclude, "adding rows and removing them again restores the result",
                "the table has a rowid; no triggers or foreign keys"},
       .weight = 1,
       .applies = is_changeable_table,
       .invent = noise,
       .derive = [](const Subject& subject, const Node& site,
                    const Step& step) { return with_added_rows(subject, site, step, {}); },
       .needs = {Capability::rowids, Capability::conflict_clauses}},
      {.info = {"dead-branch", kInclude,
                "a branch of WHERE that this data never takes can be added or deleted",
                "a probe shows that no row takes it"},
       .weight = 2,
       .variants = 2,
       .applies = has_probeable_where,
       .invent = guard_and_payload,
       .derive = dead_branch,
       .rests_on_rows = true},
      {.info = {"unrelated-table", kInclude,
                "creating an unrelated table, or joining one that matches each row once, changes nothing",
                "the columns of * can be named"},
       .weight = 4,
       .variants = 4,
       .applies =
           [](const Subject& subject, const Node& site) {
             return site.is(Kind::core) && site[slot::kFrom].present() && subject.at(site).scope != nullptr;
           },
       .invent =
           [](const Subject& subject, const Node& site, m::Generator& generator) {
             const m::Visible visible = m::Visible::of(*subject.at(site).scope, subject.catalog);
             return std::vector{subject.has_sorts()
                                    ? generator.expressions().operand_of(m::Sort::integer, visible, 0)
                                    : generator.expressions().any_column(visible)};
           },
       .derive = unrelated_table},
  };
}

}  // namespace emifuzz::oracles::sql
