#include <filesystem>

#include <fmt/format.h>

#include "oracles/c/expect/validate.h"

namespace emifuzz::oracles::c {
namespace {

/// Returns all but the static functions that nothing names, of which headers bring many.
std::vector<NodeId> compiled_functions(const Program& program) {
  std::vector<bool> is_named(program.symbols.size());
  for (const lang::Node& node : program.nodes)
    if (node.kind == lang::Kind::reference && node.symbol != lang::kNone) is_named[node.symbol] = true;
  std::vector<NodeId> functions = program.functions();
  std::erase_if(functions, [&](NodeId function) {
    return !is_named[program[function].symbol] && !program.symbol_of(function).is_external;
  });
  return functions;
}

void note_coverage(const ParsedProject& parsed, const ReferenceResult& reference, Report& report) {
  std::uint64_t statements = 0;
  std::uint64_t ran = 0;
  for (std::size_t source = 0; source < reference.profiles.size(); ++source) {
    const Program& program = *parsed.programs[source];
    const Profile& profile = reference.profiles[source];
    const std::vector<NodeId> functions = compiled_functions(program);
    for (const NodeId function : functions) {
      const std::uint64_t known_before = statements;
      const std::uint64_t ran_before = ran;
      for (auto probe = profile.reached.lower_bound(function);
           probe != profile.reached.lower_bound(program[function].end); ++probe) {
        if (!program[probe->first].is_statement || program[probe->first].kind == lang::Kind::block) continue;
        ++statements;
        ran += probe->second ? 1 : 0;
      }
      if (statements > known_before && ran == ran_before) {
        report.unchecked.push_back(unchecked_function(program, function, "it never ran"));
      } else {
        ++report.checked;
      }
    }
  }
  report.counters["statements"] = statements;
  report.counters["statements.ran"] = ran;
  report.notes.push_back(statements == 0 ? "it is not known which statements ran, so none was pruned"
                                         : fmt::format("statements that ran: {} of {} ({}%)", ran, statements,
                                                       100 * ran / statements));
}

void note_endings(const ParsedProject& parsed, const ReferenceResult& reference, Report& report) {
  const std::vector<int>& statuses = reference.exit_statuses;
  const auto subject = [&](std::size_t run) {
    return parsed.project.runs.size() > 1 ? fmt::format("run {}", run + 1) : "the program";
  };
  for (std::size_t run = 0; run < statuses.size(); ++run)
    if (statuses[run] != 0)
      report.notes.push_back(fmt::format("{} exits with status {}", subject(run), statuses[run]));
  if (reference.behaviour.output.empty())
    report.notes.emplace_back("nothing is printed on standard output, so only the exit status was compared");
  if (!reference.missing_files.empty())
    report.notes.push_back(
        fmt::format("the program looks for {}, and does not find it", reference.missing_files.front()));
  if (!reference.behaviour.exited())
    report.notes.push_back(
        fmt::format("{} is killed by signal {}", subject(statuses.size()), reference.behaviour.code));
}

}  // namespace

std::optional<Refusal> find_forgotten_data(const std::string& path, const ReferenceResult& reference) {
  namespace fs = std::filesystem;
  for (const std::string& missing : reference.missing_files) {
    std::error_code error;
    const bool is_here = fs::exists(missing, error);
    if (is_here || fs::exists(fs::path(path).parent_path() / missing, error))
      return Refusal{.cause =
                         fmt::format("opens {}, which is not in the folder where it runs; {}give --data {}",
                                     missing, is_here ? "" : "change to its own folder and ",
                                     targets::process::shell_word(missing))};
  }
  return std::nullopt;
}

void add_reference_notes(const ParsedProject& parsed, const ReferenceResult& reference, Report& report) {
  note_coverage(parsed, reference, report);
  note_endings(parsed, reference, report);
  if (!reference.was_checked_for_unset_values)
    report.notes.emplace_back("MSan was not used, so a read of unset memory may go unnoticed");
}

}  // namespace emifuzz::oracles::c
