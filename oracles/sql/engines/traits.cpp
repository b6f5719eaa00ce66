#include "oracles/sql/engines/traits.h"

#include <algorithm>

#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/split.h"
#include "oracles/sql/diagnose/blame.h"

namespace emifuzz::oracles::sql {
namespace {

bool is_among(const m::Token& token, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return token.is(word); });
}

bool is_definition(const m::Token& verb) { return is_among(verb, {"CREATE", "ALTER", "DROP"}); }

/// Returns the word, such as TABLE or INDEX, that says what a definition is about.
m::Token object_of(const std::string& definition, const m::Syntax& syntax) {
  m::Lexer lexer(definition, syntax);
  m::Token word = lexer.next();
  do {
    word = lexer.next();
  } while (word.kind == m::TokenKind::comment ||
           is_among(word, {"OR", "REPLACE", "TEMP", "TEMPORARY", "UNLOGGED", "UNIQUE", "MATERIALIZED",
                           "RECURSIVE"}));
  return word;
}

bool only_adds_constraint(const std::string& definition, const m::Syntax& syntax) {
  m::Lexer lexer(definition, syntax);
  bool adds = false;
  int depth = 0;
  for (m::Token last, token = lexer.next(); token.kind != m::TokenKind::end;
       last = token, token = lexer.next()) {
    depth += static_cast<int>(token.is("(")) - static_cast<int>(token.is(")"));
    if (depth == 0 && token.is(",")) return false;
    adds |= last.is("ADD") && is_among(token, {"CONSTRAINT", "PRIMARY", "UNIQUE", "FOREIGN", "CHECK"});
  }
  return adds;
}

/// Says whether a statement can change the meaning of no query, but through the tables that it names.
bool is_understood(const std::string& statement, const m::Language& language) {
  const m::Token verb = m::Lexer(statement, language.syntax).next();
  if (is_definition(verb))
    return is_among(object_of(statement, language.syntax),
                    {"TABLE", "VIEW", "INDEX", "STATISTICS", "SEQUENCE"});
  if (verb.is("SET") || verb.is("PRAGMA")) {
    const std::string setting = m::lower(statement);
    return std::ranges::none_of(language.unmodelled_settings,
                                [&](std::string_view word) { return m::mentions(setting, word); });
  }
  return is_among(verb, {"INSERT", "UPDATE", "DELETE", "MERGE", "TRUNCATE", "WITH", "ANALYZE", "VACUUM",
                         "REINDEX", "RESET", "PREPARE", "DEALLOCATE", "BEGIN", "COMMIT", "ROLLBACK",
                         "SAVEPOINT", "RELEASE"}) ||
         m::is_query(statement, language.syntax);
}

/// Collects the definitions that are in force after some statements. A statement whose effect it cannot
/// follow takes every table that it may define or change out of the catalog.
class DefinitionReader {
 public:
  explicit DefinitionReader(const m::Language& language) : catalog_(language) {}

  void read(const std::string& statement) {
    const m::Token verb = m::Lexer(statement, catalog_.syntax()).next();
    if (verb.is("BEGIN") || verb.is("COMMIT")) uncommitted_.clear();
    if (verb.is("ROLLBACK"))
      for (const std::string& definition : uncommitted_) leave_out(definition, "`ROLLBACK`");
    if (verb.is("SELECT")) leave_out(statement, "`SELECT INTO`");
    if (!is_definition(verb) ||
        !is_among(object_of(statement, catalog_.syntax()), {"TABLE", "VIEW", "INDEX"}))
      return;
    const bool is_index = object_of(statement, catalog_.syntax()).is("INDEX");
    if (!is_index) uncommitted_.push_back(statement);
    m::Parsed parsed = m::parse_statement(statement, catalog_.syntax());
    const m::Node& tree = parsed.tree;
    if (is_index && !tree.is(m::Kind::create_index)) return;
    if (verb.is("DROP")) return drop_all_named(statement);
    // IF NOT EXISTS leaves an earlier table as it is.
    if (tree.is(m::Kind::create_table) && tree.label.empty() && tree[3].present() && count_of(tree.text) > 0)
      return;
    if (tree.is(m::Kind::raw) && !only_adds_constraint(statement, catalog_.syntax()))
      leave_out(statement, parsed.stop);
    if (tree.is(m::Kind::create_table_as)) leave_out(statement, "`CREATE TABLE AS`");
    // A view may keep the meaning that its text had before a table got another column.
    if (tree.is(m::Kind::add_column))
      for (const std::string& view : views_of(tree[0].text)) catalog_.leave_out(view, "`ADD COLUMN`");
    definitions_.push_back(std::move(parsed.tree));
  }

  m::Catalog catalog() && {
    for (const m::Node& definition : definitions_) catalog_.learn(definition);
    return std::move(catalog_);
  }

 private:
  /// The query after AS only reads the tables that it names.
  void leave_out(const std::string& statement, const std::string& cause) {
    m::Lexer lexer(statement, catalog_.syntax());
    const bool creates = lexer.next().is("CREATE");
    int depth = 0;
    for (m::Token token = lexer.next(); token.kind != m::TokenKind::end; token = lexer.next()) {
      depth += static_cast<int>(token.is("(")) - static_cast<int>(token.is(")"));
      if (creates && depth == 0 && token.is("AS")) break;
      if (depth == 0 && (token.kind == m::TokenKind::word || token.kind == m::TokenKind::quoted_name))
        catalog_.leave_out(token.unquoted(), cause);
      // A child table adds its rows to those of its parents.
      if (token.is("INHERITS")) --depth;
    }
  }

  [[nodiscard]] bool is_named(const m::Node& tree, const std::string& name) const {
    return catalog_.syntax().folds_names ? tree.text == name : m::same_name(tree.text, name);
  }

  [[nodiscard]] bool defines(const m::Node& tree, const std::string& name) const {
    return (tree.is(m::Kind::create_table) || tree.is(m::Kind::create_view)) && is_named(tree, name);
  }

  [[nodiscard]] std::ptrdiff_t count_of(const std::string& name) const {
    return std::ranges::count_if(definitions_, [&](const m::Node& tree) { return defines(tree, name); });
  }

  [[nodiscard]] std::vector<std::string> views_of(const std::string& table) const {
    const auto reads_it = [&](const m::Node& node) {
      return node.is(m::Kind::table) && is_named(node, table);
    };
    std::vector<std::string> views;
    for (const m::Node& tree : definitions_)
      if (tree.is(m::Kind::create_view) && m::any_node(tree, reads_it)) views.push_back(tree.text);
    return views;
  }

  /// Forgetting too much is safe, as a query on a table that the catalog lacks goes unchecked.
  void drop_all_named(const std::string& statement) {
    m::Lexer lexer(statement, catalog_.syntax());
    for (m::Token token = lexer.next(); token.kind != m::TokenKind::end; token = lexer.next())
      drop(token.kind == m::TokenKind::word ? m::lower(token.text) : token.unquoted());
  }

  /// Also forgets the views that read the table, as CASCADE drops them.
  void drop(const std::string& name) {
    if (count_of(name) == 0) return;
    if (count_of(name) > 1) return catalog_.leave_out(name, "`DROP`");
    std::erase_if(definitions_, [&](const m::Node& tree) {
      const bool extends_a_table = tree.is(m::Kind::add_column) || tree.is(m::Kind::create_index);
      return defines(tree, name) || (extends_a_table && is_named(tree[0], name));
    });
    for (const std::string& view : views_of(name)) drop(view);
  }

  m::Catalog catalog_;
  std::vector<m::Node> definitions_;
  std::vector<std::string> uncommitted_;
};

}  // namespace

m::Catalog Inspector::catalog(Database& database, std::span<const std::string> preparation,
                              std::span<const std::string> /*undo*/) const {
  DefinitionReader reader(database.language());
  for (const std::string& statement : database.set_up()) reader.read(statement);
  // A relation that alters a table also alters it back.
  for (const std::string& statement : preparation)
    if (!statement.starts_with("ALTER")) reader.read(statement);
  return std::move(reader).catalog();
}

m::Hazard Inspector::catalog_hazard(Database& database) const {
  for (const std::string& statement : database.set_up()) {
    if (!is_understood(statement, database.language()))
      return {"a statement that may change what queries mean", m::excerpt(statement)};
  }
  return {};
}

std::string Inspector::quick_blame(const Script& script, Database& database) const {
  return holds_with(script, database.language().optimizer_off, database) ? "optimiser" : "-";
}

/// The last switch that the failure needs gets the blame. Earlier stages mostly just bring the query into
/// shape.
std::string Inspector::blamed_optimization(const Script& script, Database& database,
                                           const m::Dialect& dialect) const {
  const auto& switches = dialect.switches();
  const auto last = std::find_if(switches.rbegin(), switches.rend(),
                                 [&](const auto& each) { return holds_with(script, {each.set}, database); });
  return last == switches.rend() ? "" : last->name;
}

}  // namespace emifuzz::oracles::sql
