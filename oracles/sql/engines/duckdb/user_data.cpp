#include "oracles/sql/engines/duckdb/user_data.h"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "mutators/sql/scripts/script_file.h"
#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/lexer.h"
#include "oracles/sql/load/dump.h"
#include "targets/duckdb/engine.h"
#include "targets/process/sandbox.h"
#include "targets/sql/isolated_engine.h"
#include "targets/unavailable.h"

namespace emifuzz::oracles::sql {
namespace {

namespace fs = std::filesystem;

/// Reads a user's files with a second engine, which may open files. That one runs only statements of our own,
/// on copies of the files in a private folder. The user's SQL goes to the usual engine.
class Importer {
 public:
  Importer(const DomainOptions& options, DumpReader& reader)
      : path_(options.value(kDatabaseOption)), reader_(reader) {
    const auto library = targets::duckdb::Library::load(options.release.value_or(""));
    const auto factory = [library](std::function<void()> on_progress) {
      return std::make_unique<targets::duckdb::Engine>(library, std::move(on_progress),
                                                       targets::duckdb::Engine::Statements::own);
    };
    engine_ = targets::sql::open_engine(factory, library.path, /*in_process=*/false);
  }

  void add_database(std::string_view bytes) {
    std::error_code missing;
    if (const auto logged = fs::file_size(fs::canonical(path_).string() + ".wal", missing);
        !missing && logged > 0)
      throw targets::Unavailable(path_ + ": part of it may be in its .wal file; run CHECKPOINT in it first");
    folder_.write("copy.duckdb", bytes);
    ask(path_, fmt::format("ATTACH {} AS copy (READ_ONLY)", in_folder("copy.duckdb")));
    ask(path_, "USE copy");
    ask(path_, fmt::format("EXPORT DATABASE {} (FORMAT csv)", in_folder("export")));
    add_export(fs::path(folder_.folder()) / "export", /*is_own=*/true);
  }

  void add_export(const fs::path& folder, bool is_own = false) {
    const auto shown = [&](const std::string& file) {
      return is_own ? fmt::format("{} (as {})", path_, file) : (folder / file).string();
    };
    if (!fs::exists(folder / "schema.sql"))
      throw targets::Unavailable(path_ + ": has no schema.sql, so EXPORT DATABASE has not written it");
    const std::string schema = read_user_file(folder / "schema.sql");
    // Some releases write a view before a macro that it calls, and the engine's own schemas too.
    for (const bool views : {false, true}) {
      for (const m::Piece& piece : m::split(schema, syntax_)) {
        const bool is_built_in =
            piece.text == "CREATE SCHEMA information_schema" || piece.text == "CREATE SCHEMA pg_catalog";
        if (piece.type == m::Piece::Type::statement && !is_built_in &&
            piece.text.starts_with("CREATE VIEW") == views)
          reader_.add_statement(shown("schema.sql"), piece);
      }
    }
    const std::string load = read_user_file(folder / "load.sql");
    for (const m::Piece& piece : m::split(load, syntax_)) {
      if (piece.type != m::Piece::Type::statement) continue;
      const std::vector<m::Token> words = m::tokens_of(piece.text, syntax_);
      const auto from = std::ranges::find_if(words, [](const m::Token& word) { return word.is("FROM"); });
      if (!words[0].is("COPY") || from - words.begin() < 2 || words.end() - from < 2 ||
          from[1].kind != m::TokenKind::string)
        throw targets::Unavailable(
            fmt::format("{}:{}: expected COPY table FROM 'file'", shown("load.sql"), piece.line));
      // The folder may have moved since it was written, and no file outside it is read.
      const std::string file = fs::path(from[1].unquoted()).filename();
      add_rows(std::string_view(words[1].text.begin(), from[-1].text.end()), shown(file),
               read_user_file(folder / file), {from + 2, words.end()});
    }
  }

 private:
  [[nodiscard]] std::string in_folder(std::string_view name) const {
    return m::string_literal(fmt::format("{}/{}", folder_.folder(), name)).text;
  }

  Rows ask(const std::string& file, const std::string& statement) {
    constexpr targets::sql::Limits kUnlimited = {.steps = UINT64_MAX, .rows = SIZE_MAX};
    Result result = std::move(engine_->execute({&statement, 1}, kUnlimited).front());
    if (result.ok()) return std::move(result.rows);
    if (const std::string copy = folder_.folder() + "/"; m::mentions(result.message, copy))
      result.message.erase(result.message.find(copy), copy.size());
    throw targets::Unavailable(fmt::format("{}: {}", file, result.message));
  }

  /// Every value travels as its text, which the column's type reads back.
  void add_rows(std::string_view table, const std::string& file, const std::string& bytes,
                std::span<const m::Token> options) {
    if ((bytes_ += bytes.size()) > m::kLargestScript)
      throw targets::Unavailable(
          fmt::format("{}: its rows are larger than the limit of {} MiB", path_, m::kLargestScript >> 20));
    const auto option = [&](std::initializer_list<std::string_view> names, const char* usual) {
      const auto name =
          std::ranges::find_if(options, [&](const m::Token& word) { return word.is_any(names); });
      return m::string_literal(options.end() - name < 2 ? usual : name[1].unquoted()).text;
    };
    folder_.write("rows", bytes);
    std::string source = fmt::format("read_parquet({})", in_folder("rows"));
    if (!bytes.starts_with("PAR1")) {
      std::vector<std::string> columns;
      for (std::size_t count = reader_.width_of(table); columns.size() < count;)
        columns.push_back(fmt::format("c{}: 'VARCHAR'", columns.size()));
      const std::string quote = option({"QUOTE"}, "\"");
      source = fmt::format(
          "read_csv({}, auto_detect = false, columns = {{{}}}, header = {}, delim = {}, quote = {}, escape = "
          "{}, allow_quoted_nulls = false)",
          in_folder("rows"), fmt::join(columns, ", "), option({"HEADER"}, "false"),
          option({"DELIMITER", "DELIM", "SEP"}, ","), quote, quote);
    }
    const Rows rows = ask(file, "SELECT CAST(COLUMNS(*) AS VARCHAR) FROM " + source);
    for (std::size_t first = 0; first < rows.size(); first += m::kRowsPerInsert) {
      std::string insert = fmt::format("INSERT INTO {} VALUES ", table);
      for (const Row& row :
           std::span(rows).subspan(first, std::min(m::kRowsPerInsert, rows.size() - first))) {
        insert += &row == &rows[first] ? "(" : ", (";
        for (const Value& value : row)
          insert.append(value == Value() ? "NULL" : text_literal(text_of(value)))
              .append(&value == &row.back() ? ")" : ", ");
      }
      reader_.add_statement(file, {m::Piece::Type::statement, insert, 0});
    }
  }

  /// SQL text cannot hold a zero byte.
  static std::string text_literal(const std::string& text) {
    std::string literal = m::string_literal(text).text;
    for (std::size_t at = 0; (at = literal.find('\0', at)) != std::string::npos;)
      literal.replace(at, 1, "' || chr(0) || '");
    return literal;
  }

  std::string path_;
  DumpReader& reader_;
  const m::Syntax& syntax_ = duckdb_kind().traits.language.syntax;
  targets::process::Sandbox folder_;
  std::unique_ptr<targets::sql::Engine> engine_;
  std::size_t bytes_ = 0;
};

}  // namespace

UserData read_duckdb_data(const DomainOptions& options, targets::sql::Engine& engine) {
  constexpr std::size_t kPlaceOfMagic = 8;
  const std::string path = options.value(kDatabaseOption);
  DumpReader reader(options, engine, duckdb_kind().traits);
  if (fs::is_directory(path)) {
    Importer(options, reader).add_export(path);
  } else if (const std::string bytes = read_user_file(path);
             bytes.size() > kPlaceOfMagic && bytes.substr(kPlaceOfMagic, 4) == "DUCK") {
    Importer(options, reader).add_database(bytes);
  } else {
    reader.add_script(path, bytes);
  }
  return std::move(reader).finish();
}

}  // namespace emifuzz::oracles::sql
