#include "oracles/own/commands.h"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <filesystem>
#include <stdexcept>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "oracles/printable.h"
#include "oracles/sql/check/script.h"
#include "targets/process/sandbox.h"
#include "targets/process/words.h"

namespace emifuzz::oracles::own {
namespace {

namespace config = mutators::config;
namespace process = targets::process;
using sql::Expectation;

/// No file of a spec's begins with a dot.
constexpr const char* kInputFile = ".input";

/// A word that is just one empty parameter is dropped, so a flag can be left out. No value is ever split.
process::Words arguments_of(const Spec::Words& patterns, const config::Values& values) {
  process::Words words;
  for (const std::string& pattern : patterns) {
    std::string word = config::substitute(pattern, values);
    if (!word.empty() || pattern.empty()) words.push_back(std::move(word));
  }
  return words;
}

/// Where numbers are compared, a line is cut into its fields.
sql::Rows rows_in(std::string_view output, Expectation expect) {
  const bool has_numbers = expect == Expectation::close || expect == Expectation::sums_to ||
                           expect == Expectation::count || expect == Expectation::same_distribution;
  sql::Rows rows;
  for (const std::string_view line : process::lines_of(output)) {
    sql::Row& row = rows.emplace_back();
    if (!has_numbers) row.emplace_back(std::string(line));
    llvm::SmallVector<llvm::StringRef> fields;
    if (has_numbers) llvm::SplitString(line, fields, " \t\r,");
    for (const llvm::StringRef field : fields) {
      std::int64_t integer = 0;
      double real = 0;
      row.push_back(llvm::to_integer(field, integer, 10)               ? sql::Value(integer)
                    : llvm::to_float(field, real) && !std::isnan(real) ? sql::Value(real)
                                                                       : sql::Value(field.str()));
    }
  }
  return rows;
}

/// Shows a command's output as it was printed, where `sql::describe` would write an SQL constant.
std::string describe_output(const sql::Rows& rows) {
  constexpr std::size_t kLongest = 300;
  std::string text;
  for (const sql::Row& row : rows) {
    const auto* line = row.size() == 1 ? std::get_if<std::string>(&row.front()) : nullptr;
    const std::string shown = line == nullptr
                                  ? sql::describe(sql::Rows{row})
                                  : "('" + boost::replace_all_copy(printable(*line), "\t", "\\t") + "')";
    if (text.size() + shown.size() > kLongest) return fmt::format("{}... ({} rows)", text, rows.size());
    text += shown + ' ';
  }
  return rows.empty() ? "no rows" : text.substr(0, text.size() - 1);
}

class CommandRunner final : public Runner {
 public:
  [[nodiscard]] std::string_view name() const override { return "command"; }

  config::Columns prepare(const Spec& spec) override {
    for (const Spec::Variable& variable : spec.variables)
      if (!variable.column.empty())
        throw std::invalid_argument(fmt::format("{}: a command has no columns to draw from", variable.line));
    for (const Spec::Relation& relation : spec.relations)
      if (relation.source.is_sql || std::ranges::any_of(relation.follow_ups, &Spec::Side::is_sql))
        throw std::invalid_argument(
            fmt::format("{}: each side of '{}' must be a list of arguments; no shell splits a string",
                        relation.line, relation.name));
    if (!spec.set_up.empty())
      throw std::invalid_argument("1: 'set-up' is for SQL; a command has 'files' and 'before'");
    return {};
  }

  ComparisonResult compare(const Comparison& comparison) override {
    // The results are judged like those of statements.
    std::vector<sql::Result> results = {run_side(comparison, comparison.relation().source)};
    for (const Spec::Side& side : comparison.follow_ups) results.push_back(run_side(comparison, side));
    std::vector<const sql::Result*> sides;
    for (const sql::Result& result : results) sides.push_back(&result);
    const sql::Observation seen = sql::observe(comparison.expect, std::span(sides).first(1), {},
                                               std::span(sides).subspan(1), comparison.relation().tolerance);
    if (const auto failed = std::ranges::find_if_not(results, &sql::Result::ok);
        !seen.failed() && failed != results.end())
      return {Outcome::inconclusive, failed->message, failed->status == sql::Status::rejected};
    ComparisonResult compared{seen.outcome, seen.failed() ? "" : seen.reason};
    compared.rows = results.front().rows.size();
    const bool is_wrong = seen.kind == FailureKind::wrong_result;
    compared.failure = {
        .kind = seen.kind,
        .repro = comparison.spec.text_with(comparison.instance),
        .expected = is_wrong ? fmt::format("{}, which printed {}", sql::describe(comparison.expect),
                                           describe_output(seen.source))
                             : "no crash",
        .actual = is_wrong ? describe_output(seen.follow_up) : seen.reason};
    return compared;
  }

 private:
  sql::Result run_side(const Comparison& comparison, const Spec::Side& side) {
    const config::Values& values = comparison.instance.values;
    sql::Result all;
    for (int count = 0; count < comparison.relation().repeat; ++count) {
      empty_folder();
      for (const auto& [name, content] : comparison.spec.files)
        sandbox_.write(name, config::substitute(content, values));
      for (const Spec::Words& step : side.before)
        if (sql::Result result = run(comparison, step, ""); !result.ok()) return result;
      sql::Result result = run(comparison, side.run, config::substitute(side.input, values));
      if (!result.ok()) return result;
      std::ranges::move(result.rows, std::back_inserter(all.rows));
    }
    return all;
  }

  void empty_folder() const {
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(sandbox_.folder()))
      std::filesystem::remove_all(entry, ignored);
  }

  sql::Result run(const Comparison& comparison, const Spec::Words& patterns, const std::string& input) {
    process::Words arguments = arguments_of(patterns, comparison.instance.values);
    const std::string program = arguments.empty() ? "" : arguments.front();
    // A relative path leads to what an earlier step has made.
    const bool is_local = program.find('/') != std::string::npos && !program.starts_with('/');
    const std::optional<std::string> path =
        process::find_program(is_local ? sandbox_.folder() + "/" + program : program);
    if (!path) return {sql::Status::rejected, fmt::format("cannot find the program '{}'", program)};
    arguments.front() = *path;
    sandbox_.write(kInputFile, input);
    const process::Result result = sandbox_.run(
        {.arguments = std::move(arguments),
         .limits = {.cpu_seconds = comparison.spec.cpu_seconds, .memory_bytes = 0, .output_bytes = 16 << 20},
         .input_file = kInputFile,
         .is_isolated = true,
         // The user's own programs may need any of their variables, and a spec cannot name them.
         .inherit = process::Inherit::everything});
    if (result.ending == process::Ending::signalled && result.code != SIGKILL)
      return {sql::Status::crashed, fmt::format("{} is killed by signal {}", program, result.code)};
    if (result.ending != process::Ending::exited)
      return {sql::Status::gave_up, fmt::format("{} goes past the limit of time or output", program)};
    if (std::ranges::count(comparison.spec.statuses, result.code) == 0)
      return {sql::Status::failed, fmt::format("{} exits with {}: {:.80}", program, result.code,
                                               result.err.substr(0, result.err.find('\n')))};
    return {.rows = rows_in(result.out, comparison.expect)};
  }

  process::Sandbox sandbox_;
};

}  // namespace

std::unique_ptr<Runner> command_runner() { return std::make_unique<CommandRunner>(); }

std::string shell_lines(const Spec& spec, const Spec::Side& side, const config::Values& values) {
  const auto printing = [&](const std::string& pattern) {
    return process::shell_line({"printf", "%s", config::substitute(pattern, values)});
  };
  std::string text;
  for (const auto& [name, content] : spec.files)
    text += fmt::format("{} > {}\n", printing(content), process::shell_line({name}));
  for (const Spec::Words& step : side.before) text += process::shell_line(arguments_of(step, values)) + '\n';
  return text + (side.input.empty() ? "" : printing(side.input) + " | ") +
         process::shell_line(arguments_of(side.run, values)) + '\n';
}

}  // namespace emifuzz::oracles::own
