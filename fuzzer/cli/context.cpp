#include "fuzzer/cli/context.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include <fmt/core.h>

#include "corpus/built_in.h"
#include "corpus/errors.h"
#include "fuzzer/campaign/usage.h"
#include "fuzzer/report/words.h"
#include "fuzzer/triage/overview.h"
#include "targets/process/words.h"

namespace emifuzz::fuzzer::cli {
namespace {

namespace fs = std::filesystem;
using corpus::BadInput;
using targets::process::split_words;

template <typename Range>
std::string names_of(const Range& range) {
  std::vector<std::string> names;
  for (const auto& element : range) names.emplace_back(element.name);
  return report::join(names, ", ");
}

std::string absolute(const corpus::Path& path) {
  corpus::Path result;
  // ".." stays, as it may lead out of a symbolic link.
  for (const corpus::Path& part : fs::absolute(path))
    if (part != ".") result /= part;
  return result;
}

/// A single `--args` or `--stdin` goes with each of the other.
std::vector<oracles::ProgramInput> program_inputs(const Options& options) {
  const std::size_t arguments = options.arguments.size();
  const std::size_t files = options.standard_inputs.size();
  if (arguments > 1 && files > 1 && arguments != files)
    throw BadInput(fmt::format("{} --args cannot be paired with {} --stdin", arguments, files));
  std::vector<oracles::ProgramInput> inputs(std::max(arguments, files));
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    if (arguments != 0) inputs[index].arguments = split_words(options.arguments[index % arguments]);
    if (files != 0) inputs[index].standard_input = corpus::read_file(options.standard_inputs[index % files]);
  }
  return inputs;
}

oracles::ProgramOptions program_options(const Options& options, const oracles::System& system) {
  oracles::ProgramOptions program{.with = options.with,
                                  .data = options.data,
                                  .waivers = options.waivers,
                                  .is_compile_only = options.compile_only};
  for (const std::string& flags : options.link_flags)
    program.link_flags = targets::process::concatenate(std::move(program.link_flags), split_words(flags));
  if (!system.is_compiler() &&
      (options.project || options.compile_only || !program.with.empty() || !program.data.empty() ||
       !program.link_flags.empty() || !program.waivers.empty()))
    throw BadInput(fmt::format(
        "--with, --project, --link, --data, --waive and --compile-only do not apply to {}", system.name));
  if (options.project) {
    const corpus::Path path = *options.project;
    program.project = read_case(fs::is_directory(path) ? path / "compile_commands.json" : path);
  }
  return program;
}

std::vector<oracles::Case> models_of(const Options& options) {
  if (options.model) return {read_case(*options.model)};
  std::vector<oracles::Case> models;
  for (const auto& [path, text] : corpus::built_in_models())
    models.push_back({std::string(path), std::string(text)});
  return models;
}

std::vector<std::string> relations_of(const Options& options, const oracles::System& system,
                                      unsigned strength) {
  std::vector<std::string> names;
  for (const std::string& name : options.relations) {
    const std::size_t before = names.size();
    for (const oracles::RelationInfo& known : system.relations)
      if (known.name == name || (name == "default" && is_selected(known, {.strength = strength})))
        names.emplace_back(known.name);
    if (names.size() == before)
      throw BadInput(
          fmt::format("{} has no relation '{}'; it has: {}", system.name, name, names_of(system.relations)));
  }
  return names;
}

corpus::StoredFinding find_by_id(const std::string& id, const corpus::Path& root) {
  const auto missing = [&] {
    return BadInput(
        fmt::format("{}: no such file, and no such finding or group in {} (see --out)", id, root.string()));
  };
  if (id.empty() || !corpus::is_collection(root)) throw missing();
  for (const corpus::Stage stage : {corpus::Stage::reduced, corpus::Stage::pending, corpus::Stage::flaky})
    if (const corpus::Path folder = stage_folder(root, stage) / id; fs::is_directory(folder))
      return corpus::load_finding(folder);

  const triage::Overview overview = triage::survey(root);
  std::vector<const corpus::StoredFinding*> matches;
  const auto match = [&](const std::vector<corpus::StoredFinding>& findings) {
    for (const corpus::StoredFinding& stored : findings)
      if (stored.finding.id.starts_with(id)) matches.push_back(&stored);
  };
  for (const triage::Group& group : overview.groups) {
    if (group.id.starts_with(id)) {
      matches.push_back(&group.smallest());
    } else {
      match(group.members);
    }
  }
  match(overview.pending);
  match(overview.flaky);
  if (matches.empty()) throw missing();
  if (matches.size() > 1)
    throw BadInput(fmt::format("{}: {} ids start like that; give more of it", id, matches.size()));
  return *matches.front();
}

}  // namespace

const oracles::System& Context::system_named(std::string_view name) const {
  for (const oracles::System& system : systems)
    if (system.name == name) return system;
  throw BadInput(fmt::format("unknown target '{}'; the targets are: {}", name, names_of(systems)));
}

const oracles::System& Context::system_of_file(const corpus::Path& path) const {
  if (!options.target.empty()) return system_named(options.target);
  for (const oracles::System& system : systems)
    if (strcasecmp(path.extension().c_str(), std::string(system.extension).c_str()) == 0 ||
        (path.has_extension() && path.extension() == system.other_extension))
      return system;
  throw BadInput(fmt::format("{}: its name does not tell the language; add --target with one of: {}",
                             path.string(), names_of(systems)));
}

bool Context::is_meant(const oracles::System& system) const {
  if (options.dsn && options.target.empty()) return system.tidy_server != nullptr;
  if (options.compilers.empty() && options.libraries.empty()) return true;
  return system.is_compiler() ? !options.compilers.empty()
                              : !options.libraries.empty() && options.library_option == system.release_option;
}

oracles::DomainOptions Context::domain_options(const oracles::System& system,
                                               oracles::DomainOptions base) const {
  // Ignoring it would test another release than the user thinks.
  if (!is_meant(system)) {
    const std::string given = !options.libraries.empty()   ? options.library_option
                              : !options.compilers.empty() ? "--cc"
                                                           : "--dsn";
    throw BadInput(fmt::format("{} does not apply to {}{}{}", given, system.name,
                               system.release_option.empty() ? "" : "; name its release with ",
                               system.release_option));
  }
  if (!options.libraries.empty()) base.library = anchored_library(options.libraries.front());
  if (options.dsn) {
    if (system.tidy_server == nullptr) throw BadInput(fmt::format("--dsn does not apply to {}", system.name));
    if (options.dsn->empty()) throw BadInput("--dsn is empty; for libpq's defaults, give postgresql://");
    if (!options.libraries.empty()) throw BadInput("--dsn and --bindir both choose the server");
    base.dsn = *options.dsn;
  }
  base.compiler = compiler_command(options.compilers.empty() ? base.compiler
                                                             : anchored_compiler(options.compilers.front()));
  base.program = program_options(options, system);
  base.runner = options.runner.value_or(base.runner);
  base.inputs = program_inputs(options);
  if (!options.flags.empty()) base.flag_sets.clear();
  for (const std::string& flags : options.flags) base.flag_sets.push_back(split_words(flags));
  base.watches_blocks = !options.no_breakpoints;
  base.strength = options.strength.value_or(options.model ? kUsualStrength : base.strength);
  if (base.strength > 0 && !options.flags.empty())
    throw BadInput("--flags and --strength both choose the flags; put fixed ones in --cc");
  if (base.strength > 0) base.models = models_of(options);
  if (options.database) base.database = absolute(*options.database);
  if (options.spec) base.spec = read_case(absolute(*options.spec));
  if ((options.database || options.spec) && system.is_compiler())
    throw BadInput(options.spec ? "--spec does not apply to cc; the target for command lines is command"
                                : "--db does not apply to cc");
  // A TOML file names relations of its own.
  const bool has_own = options.spec || std::ranges::any_of(options.inputs, oracles::is_spec_name);
  base.relations = has_own ? options.relations : relations_of(options, system, base.strength);
  base.depth = options.depth.value_or(base.depth);
  return base;
}

std::string Context::compiler_command(std::string compiler) const {
  for (const std::string& flag : options.language_flags)
    compiler = (compiler.empty() ? "cc" : compiler) + " " + report::shell_word(flag);
  return compiler;
}

unsigned Context::jobs() const { return options.jobs.value_or(campaign::core_count()); }

corpus::StoredFinding Context::find_finding(const std::string& name) const {
  const corpus::Path path = name;
  if (!fs::exists(path)) {
    if (path.has_parent_path()) throw BadInput(fmt::format("{}: no such file or folder", name));
    return find_by_id(name, options.out);
  }
  const corpus::Path folder = fs::is_directory(path) ? path : path.parent_path() / ".";
  if (corpus::is_finding(folder)) return corpus::load_finding(folder);
  if (!fs::is_directory(path))
    throw BadInput(fmt::format("{0}: is not a finding; `emifuzz reduce {0}` makes one of it", name));
  if (corpus::is_collection(path))
    throw BadInput(fmt::format("{0}: holds many findings; `emifuzz findings {0}` lists them", name));
  throw BadInput(fmt::format("{}: is not a finding (no finding.json)", name));
}

void Context::write(const std::string& text) const {
  console.clear_progress();
  const std::string shown = isatty(STDOUT_FILENO) == 1 ? report::printable(text) : text;
  if ((std::fwrite(shown.data(), 1, shown.size(), stdout) != shown.size() || std::fflush(stdout) != 0) &&
      errno != EPIPE)
    throw corpus::WriteFailed(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
}

oracles::Case read_case(const corpus::Path& path) { return {path.string(), corpus::read_text(path)}; }

bool is_plain_file(const std::string& name) {
  const corpus::Path path = name;
  if (!fs::exists(path) || fs::is_directory(path)) return false;
  const bool is_part_of_finding = path.stem() == "repro" || path.filename() == "finding.json";
  return !is_part_of_finding || !corpus::is_finding(path.parent_path() / ".");
}

std::string anchored_library(const std::string& library) {
  return library.find('/') != std::string::npos || fs::exists(library) ? absolute(library) : library;
}

std::string anchored_compiler(const std::string& command) {
  std::vector<std::string> words = split_words(command);
  if (words.empty() || words.front().starts_with('/') || words.front().find('/') == std::string::npos)
    return command;
  words.front() = absolute(words.front());
  return targets::process::shell_line(words);
}

}  // namespace emifuzz::fuzzer::cli
