#include "mutators/sql/meaning/analysis.h"

#include <algorithm>

#include "mutators/sql/meaning/functions.h"
#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/printer.h"

namespace emifuzz::mutators::sql {
namespace {

constexpr std::string_view kUnknownName = "a name that is not in the schema as we read it";
constexpr std::string_view kSearch = "a full-text search that is not written with MATCH";

const Node& without_collate(const Node& node) {
  return node.is(Kind::collate) ? without_collate(node[0]) : node;
}

bool reads_clock(const Node& call) {
  const std::vector<Node>& arguments = call[slot::kArguments].kids;
  return arguments.size() <= (call.text == "strftime" ? 1U : 0U) || any_node(call, [](const Node& node) {
           return node.is(Kind::literal) &&
                  (same_name(node.text, "'now'") || mentions(lower(node.text), "subsec"));
         });
}

std::vector<Column> json_each_columns() {
  std::vector<Column> columns;
  for (const char* name : {"key", "value", "type", "atom", "id", "parent", "fullkey", "path"})
    columns.push_back({name, {Affinity::blob, Collation::binary, false, true}});
  return columns;
}

}  // namespace

Analysis::Analysis(const Node& query, const Catalog& catalog, Use use) : catalog_(catalog) {
  std::size_t count = 0;
  walk(query, [&](const Node&) { ++count; });
  sites_.resize(count);
  walk(query, [&](const Node& node) {
    site(node).node = &node;
    for (const Node& kid : node.kids) site(kid).parent = &node;
  });
  visit_select(query, nullptr, use);
  if (language().types.hazard_in != nullptr) flag(language().types.hazard_in(*this));
}

Analysis::~Analysis() = default;

void Analysis::flag(std::string_view reason, std::string_view culprit) {
  if (footprint_.hazard.empty()) footprint_.hazard = {reason, std::string(culprit)};
}

void Analysis::flag_unknown_table(const Node& item) {
  if (item.is(Kind::table_call)) return flag("a table function that emifuzz does not model", item.text);
  if (const std::string* cause = catalog_.why_left_out(item.text))
    return flag("a table or view whose definition emifuzz cannot follow", item.text + ", at " + *cause);
  flag("a table that the script does not define, such as one of the engine's own", item.text);
}

std::vector<Column> Analysis::columns_of(const Node& select, const Node& names) const {
  std::vector<Column> columns;
  for (const Output& output : at(select).outputs) {
    const bool renamed = columns.size() < names.kids.size();
    columns.push_back({renamed ? names[columns.size()].text : output.name, output.type.as_column()});
  }
  return columns;
}

bool Analysis::is_correlated(const Node& node) const {
  return any_node(node, [&](const Node& inner) {
    const Source* source = at(inner).binding.source;
    return source != nullptr && source->is_outside(node);
  });
}

const Node* Analysis::enclosing(const Node& node, Kind kind) const {
  const Node* above = at(node).parent;
  while (above != nullptr && !above->is(kind)) above = at(*above).parent;
  return above;
}

std::optional<std::size_t> Analysis::output_named(const Node& term, const Node& body,
                                                  bool alias_first) const {
  const std::vector<Output>& outputs = at(body).outputs;
  const Node* bare = &without_collate(term);
  if (bare->is(Kind::unary, "+") && is_integer_literal((*bare)[0])) bare = &(*bare)[0];
  if (is_integer_literal(*bare)) {
    const auto position = static_cast<std::size_t>(std::stoll(bare->text)) - 1;
    return position < outputs.size() ? std::optional(position) : std::nullopt;
  }
  const bool may_be_alias = bare->is(Kind::column) && bare->label.empty() &&
                            (alias_first || at(body).scope->resolve("", bare->text).source == nullptr);
  // Aliases and the columns of * come first; then, in a compound, any column of that name.
  for (const bool any_column : {false, body.is(Kind::compound)}) {
    for (std::size_t place = 0; may_be_alias && place < outputs.size(); ++place) {
      const Node* expression = outputs[place].expression;
      const bool named = any_column || expression == nullptr || !at(*expression).parent->label.empty();
      if (named && same_name(outputs[place].name, bare->text)) return place;
    }
  }
  for (std::size_t place = 0; place < outputs.size(); ++place) {
    if (outputs[place].expression != nullptr && *outputs[place].expression == *bare) return place;
  }
  return std::nullopt;
}

void Analysis::visit_select(const Node& select, const Scope* outer, Use use) {
  const std::size_t visible_ctes = ctes_.size();
  for (const Node& cte : select[slot::kWith].kids) visit_cte(cte);
  const Node& body = select[slot::kBody];
  // SQLite turns a compound that is ordered under another collation into a subquery.
  visit_body(body, outer, contains(select[slot::kOrderBy], Kind::collate) ? Use::as_table : use);
  site(select).outputs = at(body).outputs;
  for (const Node& term : select[slot::kOrderBy].kids) {
    if (output_named(term[0], body, true)) continue;
    if (!body.is(Kind::core)) flag(kUnknownName, excerpt(print(term[0], kNotation)));
    visit_expression(term[0], at(body).scope, &body);
  }
  visit_expression(select[slot::kLimit], new_scope({}, nullptr), nullptr);
  visit_expression(select[slot::kOffset], new_scope({}, nullptr), nullptr);
  ctes_.resize(visible_ctes);
}

void Analysis::visit_cte(const Node& cte) {
  // The CTE's columns stay empty until its first arm has been read: see `visit_body`.
  const std::size_t place = ctes_.size();
  // A probe puts all the CTEs that it can see under one WITH.
  const auto is_namesake = [&](const Cte& other) { return same_name(other.definition->text, cte.text); };
  if (catalog_.find(cte.text) != nullptr || std::ranges::any_of(ctes_, is_namesake))
    flag("a CTE that hides a table or another CTE", cte.text);
  ctes_.push_back({&cte, {}});
  visit_select(cte[1], nullptr, Use::as_table);
  ctes_[place].columns = columns_of(cte[1], cte[0]);
}

void Analysis::visit_body(const Node& body, const Scope* outer, Use use) {
  if (body.is(Kind::core)) {
    visit_core(body, outer);
  } else if (body.is(Kind::values)) {
    visit_values(body, outer, use);
  } else {
    visit_body(body[0], outer, use);
    for (Cte& cte : ctes_) {
      if (&(*cte.definition)[1] == enclosing(body, Kind::select))
        cte.columns = columns_of(body[0], (*cte.definition)[0]);
    }
    visit_body(body[1], outer, use);
    site(body).scope = new_scope({}, outer);
    site(body).outputs = at(body[0]).outputs;
    unite(site(body).outputs, at(body[1]).outputs, use);
  }
}

void Analysis::unite(std::vector<Output>& outputs, const std::vector<Output>& arm, Use use) {
  for (std::size_t place = 0; place < std::min(outputs.size(), arm.size()); ++place) {
    Type& type = outputs[place].type;
    const Type& other = arm[place].type;
    if (use == Use::as_table && !interchangeable(type.as_column(), other.as_column())) {
      flag("the arms of a compound differ in affinity or collation", "column " + std::to_string(place + 1));
    }
    if (type.effective_collation() != other.effective_collation()) type.collation = Collation::unknown;
    type.maybe_json |= other.maybe_json;
    type.sort = common_sort(type.sort, other.sort);
  }
}

void Analysis::visit_values(const Node& values, const Scope* outer, Use use) {
  site(values).scope = new_scope({}, outer);
  for (const Node& row : values.kids) {
    std::vector<Output> outputs;
    for (const Node& value : row.kids) {
      visit_expression(value, at(values).scope, nullptr);
      outputs.push_back({"column" + std::to_string(outputs.size() + 1), at(value).type, &value});
    }
    if (&row == values.kids.data()) {
      site(values).outputs = std::move(outputs);
    } else {
      unite(site(values).outputs, outputs, use);
    }
  }
}

void Analysis::visit_core(const Node& core, const Scope* outer) {
  const Node& from = core[slot::kFrom];
  const Scope* scope =
      new_scope(from.present() ? visit_from(from, core, outer, {}) : std::vector<Source*>(), outer);
  site(core).scope = scope;
  site(core).aggregates = core[slot::kGroupBy].present();
  std::vector<Output> outputs;
  for (const Node& item : core[slot::kResults].kids) {
    if (item.is(Kind::star)) {
      // In a parenthesised join, some releases of SQLite move the merged columns to the front.
      const auto merges_inside = [](const Source* source) {
        return source->nested && !source->merged.empty();
      };
      if (std::ranges::any_of(scope->sources, merges_inside)) flag("* over a parenthesised USING join");
      for (const Binding& binding : scope->expand_star(item.label)) {
        const Node reference = binding.reference();
        const bool spellable = !reference.text.empty() &&
                               scope->resolve(reference.label, reference.text).column == binding.column;
        outputs.push_back({binding.column->name, binding.type(), nullptr, binding, spellable});
      }
      continue;
    }
    visit_expression(item[0], scope, &core);
    const Node& bare = without_collate(item[0]);
    outputs.push_back(
        {item.label.empty() && bare.is(Kind::column) ? bare.text : item.label, at(item[0]).type, &item[0]});
  }
  site(core).outputs = std::move(outputs);
  for (const auto place : {slot::kWhere, slot::kGroupBy, slot::kHaving, slot::kWindows})
    visit_expression(core[place], scope, &core);
}

const Scope* Analysis::new_scope(const std::vector<Source*>& sources, const Scope* outer) {
  return &scopes_.emplace_back(Scope{{sources.begin(), sources.end()}, outer});
}

/// `before` holds the sources to the left, which the arguments of a table-valued function may read.
std::vector<Source*> Analysis::visit_from(const Node& from, const Node& core, const Scope* outer,
                                          std::vector<Source*> before) {
  if (!from.is(Kind::join)) return {&visit_item(from, core, outer, before)};
  std::vector<Source*> sources = visit_from(from[slot::kLeft], core, outer, before);
  before.insert(before.end(), sources.begin(), sources.end());
  const std::vector<Source*> right = visit_from(from[slot::kRight], core, outer, before);
  for (Source* source : right) source->nested |= right.size() > 1;
  if (!merge_columns(sources, right, from)) flag("a USING or NATURAL join on an ambiguous name");
  sources.insert(sources.end(), right.begin(), right.end());
  site(from).scope = new_scope(sources, outer);
  visit_expression(from[slot::kOn], at(from).scope, nullptr);
  return sources;
}

Source& Analysis::visit_item(const Node& item, const Node& core, const Scope* outer,
                             const std::vector<Source*>& before) {
  Source source{visible_name(item), {}, nullptr, &item, &core};
  const auto cte = std::find_if(ctes_.rbegin(), ctes_.rend(), [&](const Cte& known) {
    return same_name(known.definition->text, item.text);
  });
  if (item.is(Kind::table_call)) visit_expression(item[0], new_scope(before, outer), nullptr);
  if (item.is(Kind::derived)) {
    visit_select(item[0], is_lateral(item) ? new_scope(before, outer) : outer, Use::as_table);
    source.columns = columns_of(item[0], {});
  } else if (item.is(Kind::table_call) &&
             (same_name(item.text, "json_each") || same_name(item.text, "json_tree"))) {
    source.columns = json_each_columns();
  } else if (cte != ctes_.rend() && !item[0].present()) {
    source.columns = cte->columns;
    // A CTE that is read twice reads its tables twice.
    walk((*cte->definition)[1], [&](const Node& inner) {
      const Source* read = inner.is(Kind::table) ? at(inner).binding.source : nullptr;
      if (read != nullptr && read->table != nullptr) footprint_.add_read(read->table);
    });
  } else if (const Table* table = catalog_.find(item.text)) {
    source.table = table;
    source.columns = table->columns;
    footprint_.add_read(table);
    for (const Table* read : table->footprint.reads) footprint_.add_read(read);
    footprint_.reads_hidden_rowid |= table->footprint.reads_hidden_rowid;
    flag(table->footprint.hazard);
    if (item.is(Kind::table_call)) flag(kSearch, item.text);
    if (item.is(Kind::table) && item[0].present() && !same_name(item[0].text, language().main_schema) &&
        !same_name(item[0].text, language().temp_schema))
      flag("a table of an attached database", item[0].text + "." + item.text);
  } else {
    flag_unknown_table(item);
  }
  // A subquery gives such a column another name.
  if (find_column(source.columns, "true") != nullptr || find_column(source.columns, "false") != nullptr)
    flag("a column called true or false");
  Source& stored = sources_.emplace_back(std::move(source));
  site(item).binding.source = &stored;
  return stored;
}

void Analysis::visit_expression(const Node& node, const Scope* scope, const Node* core) {
  if (node.is(Kind::select)) {
    visit_select(node, scope, Use::as_table);
    return;
  }
  for (const Node& kid : node.kids) visit_expression(kid, scope, core);
  if (!node.is_expression()) return;
  site(node).scope = scope;
  if (node.is(Kind::column)) {
    visit_column(node, scope, core);
  } else if (node.is(Kind::subquery)) {
    // A subquery passes on the affinity of its column, but no collation.
    const std::vector<Output>& outputs = at(node[0]).outputs;
    if (!outputs.empty())
      site(node).type = {outputs[0].type.affinity, Collation::none, false, outputs[0].type.maybe_json,
                         outputs[0].type.sort};
  } else {
    site(node).type = language().types.type_of(node, *this);
    if (node.is(Kind::call)) visit_call(node, core);
    if (node.is(Kind::literal) && node.text.starts_with("CURRENT_")) flag(kVolatile, node.text);
  }
}

void Analysis::visit_column(const Node& column, const Scope* scope, const Node* core) {
  for (; scope != nullptr; scope = scope->outer, core = nullptr) {
    if (const Binding binding = scope->resolve(column.label, column.text); binding.source != nullptr) {
      site(column).binding = binding;
      site(column).type = binding.type();
      footprint_.reads_hidden_rowid |= binding.column->rowid && binding.column->hidden;
      if (binding.column->hidden && !binding.column->rowid && !at(column).parent->is(Kind::like, "MATCH"))
        flag(kSearch, column.text);
      return;
    }
    if (core == nullptr || !column.label.empty()) continue;
    for (const Output& output : at(*core).outputs) {
      if (!same_name(output.name, column.text)) continue;
      site(column).type = output.type;
      uses_aliases_ = true;
      return;
    }
  }
  site(column).type = kUnknownType;
  flag(kUnknownName, column.label.empty() ? column.text : column.label + "." + column.text);
}

void Analysis::visit_call(const Node& call, const Node* core) {
  const Role role = role_of(call).value_or(Role::scalar);
  if (!is_deterministic(call, language().types))
    return flag("a function that emifuzz does not model", call.text);
  if (role == Role::date && reads_clock(call)) return flag(kVolatile, call.text);
  if (is_window_call(call) && call[slot::kArgumentOrder].present())
    flag("a window function with an order of its own", call.text);
  if (role == Role::json_builder || call.text.starts_with("json_group")) {
    const std::vector<Node>& arguments = call[slot::kArguments].kids;
    // The first argument of these is read as JSON, with or without the subtype.
    const bool edits = call.text == "json_set" || call.text == "json_insert" || call.text == "json_replace";
    for (std::size_t place = edits ? 1 : 0; place < arguments.size(); ++place) {
      const bool direct =
          arguments[place].is(Kind::call) && arguments[place].text.starts_with("json") && !is_aggregate(role);
      if (at(arguments[place]).type.maybe_json && !direct)
        flag("a JSON value that may lose its subtype on the way", call.text);
    }
  }
  if (core == nullptr) return;
  site(*core).windows |= is_window_call(call);
  if (!is_aggregate_call(call)) return;
  site(*core).aggregates = true;
  bool reads_own = false;
  bool reads_outer = false;
  walk(call, [&](const Node& node) {
    const Source* source = at(node).binding.source;
    reads_own |= source != nullptr && source->owner == core;
    reads_outer |= source != nullptr && source->is_outside(*core);
  });
  // Such an aggregate belongs to the outer query, and turns that into an aggregate query.
  if (reads_outer && !reads_own) flag("an aggregate over the columns of an outer query", call.text);
}

}  // namespace emifuzz::mutators::sql
