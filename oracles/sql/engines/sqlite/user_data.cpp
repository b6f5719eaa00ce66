#include <algorithm>
#include <filesystem>

#include <fmt/core.h>
#include <llvm/Support/MemoryBuffer.h>

#include "mutators/random.h"
#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/printer.h"
#include "mutators/sql/syntax/split.h"
#include "mutators/text.h"
#include "oracles/sql/database.h"
#include "oracles/sql/engines/sqlite/traits.h"
#include "oracles/sql/literals.h"
#include "targets/unavailable.h"

namespace emifuzz::oracles::sql {
namespace {

constexpr std::size_t kLargestFile = std::size_t{64} << 20;
constexpr targets::sql::Limits kLimits = {.steps = UINT64_MAX, .rows = SIZE_MAX};
/// The rows are few, since `reduce_set_up` first drops whole statements.
constexpr std::size_t kRowsPerInsert = 32;
constexpr std::size_t kSamplesPerColumn = 64;
constexpr std::size_t kLongestSample = 80;

class Copier {
 public:
  Copier(const std::string& path, targets::sql::Engine& engine) : path_(path), engine_(engine) {}

  UserData copy() && {
    load();
    if (const std::string encoding = text_of(ask("PRAGMA encoding").at(0).at(0)); encoding != "UTF-8")
      data_.set_up.push_back("PRAGMA encoding = " + m::string_literal(encoding).text);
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
        if (tables) copy_table(name);
      }
    }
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
    std::error_code error;
    if (const auto bytes = std::filesystem::file_size(path_, error); error || bytes > kLargestFile)
      refuse(error ? error.message() : fmt::format("larger than the limit of {} MiB", kLargestFile >> 20));
    for (const char* suffix : {"-wal", "-journal"})
      if (const auto bytes = std::filesystem::file_size(path_ + suffix, error); !error && bytes > 0)
        refuse(fmt::format(
            "part of it may be in its {} file; take a whole copy with: sqlite3 FILE '.backup COPY'", suffix));
    const auto file = llvm::MemoryBuffer::getFile(path_, /*IsText=*/false, /*RequiresNullTerminator=*/false,
                                                  /*IsVolatile=*/true);
    if (!file) refuse(file.getError().message());
    std::string_view bytes = (*file)->getBuffer();
    if (bytes.starts_with("SQLite format 3")) {
      rows_of(engine_.load_image(std::string(bytes)));
      return;
    }
    const std::optional<std::string> text = mutators::decode_text(bytes);
    if (!text || text->find('\0') != std::string::npos) refuse("is neither an SQLite database nor SQL");
    rows_of(engine_.reset());
    for (const m::Piece& piece : m::split(*text, syntax_))
      if (const Result result =
              piece.type == m::Piece::Type::statement ? run(std::string(piece.text)) : Result();
          !result.ok())
        throw targets::Unavailable(fmt::format("{}:{}: {}", path_, piece.line, result.message));
    // A dump writes its virtual tables into the schema, and they work once that is read again.
    run("PRAGMA writable_schema = RESET");
  }

  void copy_table(const std::string& name) {
    const std::string table = m::quote_name(name, syntax_);
    // This list leaves out generated and hidden columns.
    const Rows columns = ask("PRAGMA table_info(" + table + ")");
    std::string names;
    for (const Row& column : columns)
      names += (names.empty() ? "" : ", ") + m::quote_name(text_of(column[1]), syntax_);
    const Rows rows = ask(fmt::format("SELECT {} FROM {}", names, table));
    add_inserts(fmt::format("{}({})", table, names), rows);
    for (std::size_t count = 0; count < std::min(rows.size(), kSamplesPerColumn); ++count) {
      const Row& row = rows.size() <= kSamplesPerColumn ? rows[count] : random_.pick(rows);
      for (std::size_t place = 0; place < row.size(); ++place)
        if (std::string value = literal_of(row[place]);
            value.size() <= kLongestSample && value != "NULL" && !value.starts_with("CAST"))
          data_.samples.values[m::lower(text_of(columns[place][1]))].push_back(std::move(value));
    }
    for (const Row& key : ask("PRAGMA foreign_key_list(" + table + ")"))
      note_key(m::lower(name), m::lower(text_of(key[3])), m::lower(text_of(key[2])),
               m::lower(text_of(key[4])));
  }

  void add_inserts(const std::string& target, const Rows& rows) {
    for (std::size_t index = 0; index < rows.size(); ++index) {
      const bool begins = index % kRowsPerInsert == 0;
      if (begins) data_.set_up.push_back(fmt::format("INSERT INTO {} VALUES ", target));
      std::string& statement = data_.set_up.back().append(begins ? "(" : ", (");
      for (const Value& value : rows[index])
        statement.append(&value == rows[index].data() ? "" : ", ").append(literal_of(value));
      statement += ')';
    }
  }

  /// Without a column, a key refers to the parent's primary key.
  void note_key(const std::string& table, const std::string& column, const std::string& parent,
                std::string parent_column) {
    constexpr std::size_t kPlaceInKey = 5;
    for (const Row& candidate :
         parent_column.empty() ? ask("PRAGMA table_info(" + m::quote_name(parent, syntax_) + ")") : Rows())
      if (candidate[kPlaceInKey] == Value(std::int64_t{1})) parent_column = m::lower(text_of(candidate[1]));
    data_.samples.links.insert({{column, parent_column}, {parent_column, column}});
    data_.samples.neighbours.insert({{table, parent}, {parent, table}});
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
  const m::Syntax& syntax_ = sqlite_traits().language.syntax;
  mutators::Random random_{0};
  UserData data_;
};

}  // namespace

UserData read_sqlite_data(const std::string& path, targets::sql::Engine& engine) {
  UserData data = Copier(path, engine).copy();
  Database database(engine, kLimits, sqlite_traits());
  const std::vector<Result> results = database.run_from_scratch(data.set_up);
  if (const auto failed = std::ranges::find_if_not(results, &Result::ok); failed != results.end())
    throw targets::Unavailable(fmt::format("{}: cannot be copied: {} (in: {:.80})", path, failed->message,
                                           data.set_up[static_cast<std::size_t>(failed - results.begin())]));
  database.run_from_scratch({});
  return data;
}

}  // namespace emifuzz::oracles::sql
