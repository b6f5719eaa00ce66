#include <algorithm>
#include <filesystem>
#include <fstream>

#include <fmt/format.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/ConvertUTF.h>

#include "mutators/sql/scripts/script_file.h"
#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/printer.h"
#include "mutators/sql/syntax/split.h"
#include "mutators/text.h"
#include "oracles/sql/database.h"
#include "oracles/sql/engines/sqlite/traits.h"
#include "oracles/sql/literals.h"
#include "oracles/sql/load/dump.h"
#include "targets/unavailable.h"

namespace emifuzz::oracles::sql {
namespace {

constexpr targets::sql::Limits kLimits = {.steps = UINT64_MAX, .rows = SIZE_MAX};
/// This column of PRAGMA table_info is 0 outside the primary key.
constexpr std::size_t kPlaceInKey = 5;

/// Such a full-text table has only its index, and reads as NULL.
bool is_contentless(const m::Node& definition) {
  return m::any_node(definition, [](const m::Node& node) {
    std::string option = m::lower(node.text);
    std::erase_if(option, [](char letter) {
      return std::string_view(" \t\r\n'\"`[]").find(letter) != std::string_view::npos;
    });
    return option == "content=";
  });
}

class Copier {
 public:
  Copier(const std::string& path, targets::sql::Engine& engine, bool keeps_going)
      : path_(path), engine_(engine), keeps_going_(keeps_going) {}

  UserData copy() && {
    load();
    encoding_ = text_of(ask("PRAGMA encoding").at(0).at(0));
    if (encoding_ != "UTF-8")
      data_.set_up.push_back("PRAGMA encoding = " + m::string_literal(encoding_).text);
    const Rows objects =
        ask("SELECT type, name, sql FROM sqlite_master WHERE sql NOTNULL AND name NOT LIKE 'sqlite!_%' "
            "ESCAPE '!' ORDER BY rowid");
    m::Catalog virtual_tables(sqlite_traits().language);
    for (const Row& object : objects)
      if (text_of(object[2]).starts_with("CREATE VIRTUAL"))
        virtual_tables.learn(m::parse_statement(text_of(object[2]), syntax_).tree);
    // Triggers come after the rows, or they would fire again.
    for (const bool tables : {true, false}) {
      for (const Row& object : objects) {
        const std::string name = text_of(object[1]);
        if ((text_of(object[0]) == "table") != tables || virtual_tables.is_shadow_table(name)) continue;
        data_.set_up.push_back(text_of(object[2]));
        if (const m::Table* table = tables ? virtual_tables.find(name) : nullptr;
            table != nullptr && is_contentless(table->definition)) {
          for (const Row& other : objects)
            if (const std::string shadow = text_of(other[1]);
                virtual_tables.is_shadow_table(shadow) &&
                m::same_name(shadow.substr(0, shadow.rfind('_')), name))
              replace_rows(shadow);
        } else if (tables && holds_rows(name)) {
          copy_table(name);
        }
      }
    }
    // AUTOINCREMENT must go on from the same rowids.
    if (!run("SELECT 1 FROM sqlite_sequence").rows.empty()) replace_rows("sqlite_sequence");
    copy_statistics();
    return std::move(data_);
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    throw targets::Unavailable(fmt::format("{}: {}", path_, cause));
  }

  Result run(const std::string& statement) {
    return std::move(engine_.execute({&statement, 1}, kLimits).front());
  }

  Rows ask(const std::string& query) { return rows_of(run(query)); }

  Rows rows_of(Result result) const {
    if (!result.ok()) refuse(result.message);
    return std::move(result.rows);
  }

  void load() {
    const std::string bytes = read_user_file(path_);
    // SQLite keeps these beside the file that a link leads to. It zeroes the start of a journal that is
    // spent.
    const std::string target = std::filesystem::canonical(path_);
    for (const char* suffix : {"-wal", "-journal"})
      if (std::ifstream log(target + suffix); log ? log.get() > 0 : std::filesystem::exists(target + suffix))
        refuse(fmt::format(
            "part of it may be in its {} file; take a whole copy with: sqlite3 FILE '.backup COPY'", suffix));
    if (bytes.starts_with("SQLite format 3")) {
      rows_of(engine_.load_image(bytes));
      return;
    }
    const std::optional<std::string> text = mutators::decode_text(bytes);
    if (!text || text->find('\0') != std::string::npos) refuse("is neither an SQLite database nor SQL");
    rows_of(engine_.reset());
    for (const m::Piece& piece : m::split(*text, syntax_)) {
      const Result result = piece.type == m::Piece::Type::statement ? run(std::string(piece.text)) : Result();
      if (result.ok()) continue;
      const std::string refusal = fmt::format("{}:{}: {}", path_, piece.line, result.message);
      if (!keeps_going_ || result.status > Status::failed) throw targets::Unavailable(refusal);
      if (data_.refused++ == 0) data_.first_refused = refusal;
    }
    // A dump writes its virtual tables into the schema, and they work once that is read again.
    run("PRAGMA writable_schema = RESET");
  }

  /// A virtual table such as fts5vocab only shows what others hold, and takes no INSERT.
  bool holds_rows(const std::string& name) {
    const Result result = run(fmt::format("EXPLAIN DELETE FROM {}", m::quote_name(name, syntax_)));
    return !m::mentions(result.message, "may not be modified");
  }

  /// Returns a name for the table's rowid, or nothing if it has none or a declared column is that.
  std::string hidden_rowid(const std::string& table, const Rows& columns) {
    constexpr std::size_t kIndexOrigin = 3;
    const bool has_key = std::ranges::any_of(
        columns, [](const Row& column) { return column[kPlaceInKey] != Value(std::int64_t{0}); });
    // A primary key without an index of its own is the rowid.
    if (has_key && std::ranges::none_of(ask("PRAGMA index_list(" + table + ")"), [](const Row& index) {
          return text_of(index.at(kIndexOrigin)) == "pk";
        }))
      return "";
    // This list has the generated columns too. A release that lacks it has none of those.
    const Rows all = ask("PRAGMA table_xinfo(" + table + ")");
    for (const char* name : {"rowid", "_rowid_", "oid"})
      if (std::ranges::none_of(all.empty() ? columns : all,
                               [&](const Row& column) { return m::same_name(text_of(column[1]), name); }))
        return run(fmt::format("SELECT {} FROM {} LIMIT 0", name, table)).ok() ? name : "";
    return "";
  }

  /// Returns the rows, which begin with these columns. The rowid follows them, so that no row's number
  /// depends on the others, which the reducer may drop.
  Rows copy_rows(const std::string& table, const Rows& columns) {
    std::string names;
    for (const Row& column : columns)
      names += (names.empty() ? "" : ", ") + m::quote_name(text_of(column[1]), syntax_);
    if (const std::string rowid = hidden_rowid(table, columns); !rowid.empty()) names += ", " + rowid;
    Rows rows = ask(fmt::format("SELECT {} FROM {}", names, table));
    add_inserts(fmt::format("{}({})", table, names), rows);
    return rows;
  }

  /// Copies a table that SQLite has made and filled by itself.
  void replace_rows(const std::string& name) {
    const std::string table = m::quote_name(name, syntax_);
    data_.set_up.push_back("DELETE FROM " + table);
    copy_rows(table, ask("PRAGMA table_info(" + table + ")"));
  }

  void copy_table(const std::string& name) {
    const std::string table = m::quote_name(name, syntax_);
    // This list leaves out generated and hidden columns.
    const Rows columns = ask("PRAGMA table_info(" + table + ")");
    const Rows rows = copy_rows(table, columns);
    std::vector<std::string> names;
    for (const Row& column : columns) names.push_back(text_of(column[1]));
    add_sample_rows(names, rows, data_.samples);
    for (const Row& key : ask("PRAGMA foreign_key_list(" + table + ")"))
      note_key(m::lower(name), m::lower(text_of(key[3])), m::lower(text_of(key[2])),
               m::lower(text_of(key[4])));
  }

  /// A text with control characters is written as a cast of its bytes, which SQLite reads in the database's
  /// encoding.
  [[nodiscard]] std::string exact_literal(const Value& value) const {
    std::string literal = literal_of(value);
    if (encoding_ == "UTF-8" || !literal.starts_with("CAST")) return literal;
    llvm::SmallVector<llvm::UTF16> units;
    if (!llvm::convertUTF8ToUTF16String(text_of(value), units)) refuse("holds a text that is not UTF-16");
    std::string digits;
    for (const unsigned unit : units)
      digits += fmt::format("{:04x}", encoding_ == "UTF-16be" ? unit : (unit & 0xff) << 8 | unit >> 8);
    return fmt::format("CAST(x'{}' AS TEXT)", digits);
  }

  void add_inserts(const std::string& target, const Rows& rows) {
    for (std::size_t index = 0; index < rows.size(); ++index) {
      const bool begins = index % m::kRowsPerInsert == 0;
      if (begins) data_.set_up.push_back(fmt::format("INSERT INTO {} VALUES ", target));
      std::string& statement = data_.set_up.back().append(begins ? "(" : ", (");
      for (const Value& value : rows[index])
        statement.append(&value == rows[index].data() ? "" : ", ").append(exact_literal(value));
      statement += ')';
    }
  }

  /// Without a column, a key refers to the parent's primary key.
  void note_key(const std::string& table, const std::string& column, const std::string& parent,
                std::string parent_column) {
    for (const Row& candidate :
         parent_column.empty() ? ask("PRAGMA table_info(" + m::quote_name(parent, syntax_) + ")") : Rows())
      if (candidate[kPlaceInKey] == Value(std::int64_t{1})) parent_column = m::lower(text_of(candidate[1]));
    data_.samples.add_key(table, column, parent, parent_column);
  }

  /// The planner should choose as it does on the original.
  void copy_statistics() {
    const Result statistics = run("SELECT tbl, idx, stat FROM sqlite_stat1");
    if (statistics.rows.empty()) return;
    data_.set_up.emplace_back("ANALYZE sqlite_master");
    add_inserts("sqlite_stat1", statistics.rows);
    data_.set_up.emplace_back("ANALYZE sqlite_master");
  }

  const std::string& path_;
  targets::sql::Engine& engine_;
  bool keeps_going_;
  const m::Syntax& syntax_ = sqlite_traits().language.syntax;
  std::string encoding_;

  UserData data_;
};

}  // namespace

UserData read_sqlite_data(const DomainOptions& options, targets::sql::Engine& engine) {
  const std::string path = options.value(kDatabaseOption);
  UserData data = Copier(path, engine, !options.all(kKeepGoingOption).empty()).copy();
  Database database(engine, kLimits, sqlite_traits());
  const std::vector<Result> results = database.run_from_scratch(data.set_up);
  if (const auto failed = std::ranges::find_if_not(results, &Result::ok); failed != results.end())
    throw targets::Unavailable(fmt::format("{}: cannot be copied: {} (in: {:.80})", path, failed->message,
                                           data.set_up[static_cast<std::size_t>(failed - results.begin())]));

  return data;
}

}  // namespace emifuzz::oracles::sql
