#include "oracles/sql/load/dump.h"

#include <algorithm>
#include <filesystem>
#include <system_error>

#include <fmt/format.h>
#include <llvm/Support/MemoryBuffer.h>

#include "mutators/random.h"
#include "mutators/sql/scripts/script_file.h"
#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/printer.h"
#include "mutators/text.h"
#include "oracles/sql/reduce/set_up.h"
#include "targets/unavailable.h"

namespace emifuzz::oracles::sql {
namespace {

/// The samples of a table come from this many of its first rows.
constexpr int kRowsToSample = 5'000;

[[noreturn]] void refuse_dump(const std::string& path, int line, std::string_view cause) {
  throw targets::Unavailable(line == 0 ? fmt::format("{}: {}", path, cause)
                                       : fmt::format("{}:{}: {}", path, line, cause));
}

int line_at(std::string_view text, std::size_t place) {
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, place), '\n'));
}

void add_samples(const m::Table& table, Database& database, m::Samples& samples) {
  std::vector<m::Node> columns;
  for (const m::Column& column : table.columns)
    if (column.type.sort != m::Sort::other && column.type.sort != m::Sort::boolean)
      columns.push_back(m::column("", column.name));
  if (columns.empty() || table.form == m::Table::Form::view) return;
  m::Node query = m::query(m::core(columns, m::table(table.name)));
  query[m::slot::kLimit] = m::integer(kRowsToSample);
  std::vector<std::string> names;
  for (const m::Node& column : columns) names.push_back(column.text);
  add_sample_rows(names, database.describe(m::spell(query, database.syntax())), samples);
}

}  // namespace

std::string read_user_file(const std::string& path) {
  std::error_code error;
  if (const auto bytes = std::filesystem::file_size(path, error); error || bytes > m::kLargestScript)
    refuse_dump(
        path, 0,
        error ? error.message() : fmt::format("larger than the limit of {} MiB", m::kLargestScript >> 20));
  const auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false,
                                                /*IsVolatile=*/true);
  if (file.getError() == std::errc::not_enough_memory)
    throw std::system_error(file.getError(), "cannot read " + path);
  if (!file) refuse_dump(path, 0, file.getError().message());
  return (*file)->getBuffer().str();
}

void add_sample_rows(const std::vector<std::string>& columns, const Rows& rows, m::Samples& samples) {
  constexpr std::size_t kSamplesPerColumn = 64;
  constexpr std::size_t kLongestSample = 80;
  mutators::Random random(0);
  for (std::size_t count = 0; count < std::min(rows.size(), kSamplesPerColumn); ++count) {
    const Row& row = rows.size() <= kSamplesPerColumn ? rows[count] : random.pick(rows);
    for (std::size_t place = 0; place < columns.size(); ++place)
      if (std::string value = literal_of(row[place]);
          value.size() <= kLongestSample && value != "NULL" && !value.starts_with("CAST"))
        samples.values[m::lower(columns[place])].push_back(std::move(value));
  }
}

DumpReader::DumpReader(const DomainOptions& options, targets::sql::Engine& engine, const EngineTraits& traits)
    : database_(engine, kPatientLimits, traits), keeps_going_(!options.all(kKeepGoingOption).empty()) {}

void DumpReader::add_script(const std::string& path, std::string_view bytes) {
  const std::optional<std::string> text = mutators::decode_text(bytes);
  if (!text) refuse_dump(path, 0, "is no SQL text");
  if (const std::size_t zero = text->find('\0'); zero != std::string::npos)
    refuse_dump(path, line_at(*text, zero),
                "a zero byte, which SQL text cannot hold; unpack a compressed dump first");
  try {
    const m::ScriptFile file(*text, database_.language());
    for (const m::Piece& piece : file.pieces()) {
      // Its queries come from another session, which has the usual search path.
      if (piece.type == m::Piece::Type::statement &&
          !piece.text.starts_with("SELECT pg_catalog.set_config('search_path', ''"))
        add_statement(path, piece);
    }
  } catch (const std::invalid_argument& damage) {
    throw targets::Unavailable(fmt::format("{}:{}", path, damage.what()));
  }
}

void require_whole_dump(const std::string& path, std::string_view bytes, std::string_view first_line,
                        std::string_view last_line) {
  const std::string text = mutators::decode_text(bytes).value_or("");
  if (m::mentions(text, first_line) && !m::mentions(text, last_line))
    refuse_dump(path, line_at(text, text.size() - 1),
                "the dump ends before its last line, so it is cut short");
}

void DumpReader::add_statement(const std::string& path, const m::Piece& piece) {
  const Result result = database_.extend(std::string(piece.text));
  if (result.ok()) return;
  const std::string cause = result.message.substr(0, result.message.find('\n'));
  if (!keeps_going_ || result.status > Status::failed)
    refuse_dump(path, piece.is_of_rows ? line_of_bad_row(piece) : piece.line, cause);
  if (data_.refused++ == 0) data_.first_refused = fmt::format("{}:{}: {}", path, piece.line, cause);
}

int DumpReader::line_of_bad_row(const m::Piece& insert) {
  int line = insert.line;
  for (const std::string& row : row_by_row({std::string(insert.text)}, database_.syntax())) {
    if (!database_.query(row).ok()) return line;
    ++line;
  }
  return line - 1;
}

std::size_t DumpReader::width_of(std::string_view table) {
  const m::Node insert =
      m::parse_statement(fmt::format("INSERT INTO {} DEFAULT VALUES", table), database_.syntax()).tree;
  if (!insert.is(m::Kind::insert)) return 0;
  if (const m::Node& columns = insert[m::slot::kTargetColumns]; columns.present()) return columns.kids.size();
  const m::Table* known = database_.catalog().find(insert[m::slot::kTarget]);
  if (known == nullptr || !known->is_open) return known == nullptr ? 0 : known->writable().size();
  return database_.describe(fmt::format("DESCRIBE {}", table)).size();
}

UserData DumpReader::finish() && {
  // The planner should know the data, as it does on the original.
  for (const std::string& statement : database_.language().statistics(database_.catalog(), 0))
    database_.extend(statement);
  for (const m::Table& table : database_.catalog().tables()) add_samples(table, database_, data_.samples);
  for (const Row& key : database_.describe(database_.language().foreign_keys_query))
    data_.samples.add_key(m::lower(text_of(key.at(0))), m::lower(text_of(key.at(1))),
                          m::lower(text_of(key.at(2))), m::lower(text_of(key.at(3))));
  data_.set_up = database_.set_up();

  return std::move(data_);
}

}  // namespace emifuzz::oracles::sql
