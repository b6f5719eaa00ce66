#include "oracles/c/options.h"

#include <algorithm>
#include <filesystem>

#include <fmt/ranges.h>

#include "mutators/c/generator/generate.h"
#include "targets/process/words.h"
#include "targets/unavailable.h"

namespace emifuzz::oracles::c {
namespace {

using Role = Option::Role;
using Takes = Option::Takes;
using targets::process::shell_line;
using targets::process::split_words;

std::string absolute_command(const std::string& command) {
  std::vector<std::string> words = split_words(command);
  if (words.empty() || words.front().starts_with('/') || words.front().find('/') == std::string::npos)
    return command;
  words.front() = absolute_path(words.front());
  return shell_line(words);
}

std::string database_path(const std::string& path) {
  return std::filesystem::is_directory(path)
             ? (std::filesystem::path(path) / "compile_commands.json").string()
             : path;
}

/// Takes a machine's other names too, such as arm64.
const targets::cc::Architecture* architecture_called(const std::string& name) {
  if (name.empty()) return nullptr;
  if (const auto* architecture = targets::cc::architecture_of(name)) return architecture;
  std::vector<std::string_view> names;
  for (const targets::cc::Architecture& known : targets::cc::architectures()) names.push_back(known.name);
  throw targets::Unavailable(fmt::format(
      "--arch: no machine is called '{}'; they are: {}. For another, give a cross-compiler and --runner",
      name, fmt::join(names, ", ")));
}

constexpr Option ignored_elsewhere(Option option) {
  option.is_ignored_elsewhere = true;
  return option;
}

constexpr Option needing_seeds(Option option) {
  option.needs_seeds = true;
  return option;
}

constexpr Option kCompilerOption{"--cc",
                                 "'COMMAND'",
                                 Role::release,
                                 Takes::one,
                                 "The compiler under test",
                                 /*short_name=*/"",
                                 /*stored_as=*/"compiler",
                                 absolute_command};
constexpr Option kRunnerOption = ignored_elsewhere(
    {"--runner", "'COMMAND'", Role::runner, Takes::one,
     "What runs a cross-compiler's output, such as qemu-aarch64", /*short_name=*/"", /*stored_as=*/"runner"});
constexpr Option kArchOption{
    "--arch",
    "NAME",
    Role::runner,
    Takes::one,
    "Test the C compiler's back end for aarch64, riscv64, i386, arm, s390x or ppc64le, under qemu-user",
    /*short_name=*/"",
    /*stored_as=*/kArchKey};
constexpr Option kFlagsOption =
    ignored_elsewhere({"--flags", "'FLAGS'", Role::flags, Takes::many,
                       "Use only these compiler flags; repeat it for several sets"});
constexpr Option kIncludeOption =
    ignored_elsewhere({"--include-dir", "DIR", Role::language, Takes::many, "Look for C headers here too",
                       "-I", /*stored_as=*/"", absolute_path});
constexpr Option kDefineOption =
    ignored_elsewhere({"--define", "NAME[=VALUE]", Role::language, Takes::many, "Define a C macro", "-D"});
constexpr Option kStandardOption =
    ignored_elsewhere({"--std", "NAME", Role::language, Takes::many, "The C standard, such as c11"});
constexpr Option kArgumentsOption = ignored_elsewhere(
    {"--args", "'WORDS'", Role::input, Takes::many, "A C program's arguments; repeat it for several runs"});
constexpr Option kInputOption{.name = "--stdin",
                              .value_name = "FILE",
                              .role = Role::input,
                              .takes = Takes::many,
                              .help = "A C program's standard input; repeat it for several runs",
                              .reads = Option::Reads::bytes,
                              .is_ignored_elsewhere = true};
constexpr Option kWithOption =
    needing_seeds({"--with", "FILE", Role::input, Takes::many,
                   "Another source, object or library of the same C program; repeatable"});
constexpr Option kProjectOption =
    needing_seeds({"--project", "FILE", Role::input, Takes::one,
                   "A compile_commands.json with the C program's flags and other sources", /*short_name=*/"",
                   /*stored_as=*/"", database_path, Option::Reads::text});
constexpr Option kLinkOption{"--link", "'FLAGS'", Role::input, Takes::many,
                             "Link a C program with these, such as -lz"};
constexpr Option kDataOption =
    needing_seeds({"--data", "PATH", Role::input, Takes::many,
                   "A file or folder that a C program reads, at this relative path; repeatable"});
constexpr Option kWaiveOption{"--waive", "NAME", Role::input, Takes::comma_list,
                              "Let a C program have this kind of sanitizer report, such as alignment"};
constexpr Option kCompileOnlyOption{
    "--compile-only", "", Role::mode, Takes::nothing,
    "Look only for crashes and hangs of the C compiler; link and run nothing"};

constexpr Option kFamiliesOption{"--families", "A,B", Role::generation, Takes::comma_list,
                                 "Generate only these families of C functions"};

/// A single `--args` or `--stdin` goes with each value of the other.
std::vector<mutators::c::Run> runs_of(const std::vector<Argument>& words,
                                      const std::vector<Argument>& files) {
  if (words.size() > 1 && files.size() > 1 && words.size() != files.size())
    throw targets::Unavailable(
        fmt::format("{} --args cannot be paired with {} --stdin", words.size(), files.size()));
  std::vector<mutators::c::Run> runs;
  for (std::size_t index = 0; index < std::max(words.size(), files.size()); ++index)
    runs.push_back({split_words(words.empty() ? "" : words[index % words.size()].value),
                    files.empty() ? "" : files[index % files.size()].contents});
  return runs;
}

}  // namespace

ProgramOptions::ProgramOptions(const DomainOptions& options)
    : compiler(options.release.value_or("")),
      runner(options.value(kRunnerOption)),
      architecture(architecture_called(options.value(kArchOption))),
      runs(runs_of(options.all(kArgumentsOption), options.all(kInputOption))),
      with(options.values(kWithOption)),
      data(options.values(kDataOption)),
      waivers(options.values(kWaiveOption)),
      is_compile_only(!options.all(kCompileOnlyOption).empty()),
      families(options.values(kFamiliesOption)) {
  for (const std::string& name : families)
    if (const auto known = mutators::c::family_names(); std::ranges::count(known, name) == 0)
      throw targets::Unavailable(
          fmt::format("--families: no family is called '{}'; they are: {}", name, fmt::join(known, ", ")));
  if (options.spec)
    throw targets::Unavailable("--spec does not apply to cc; the target for command lines is command");
  if (options.strength > 0 && !options.flag_sets.empty())
    throw targets::Unavailable("--flags and --strength both choose the flags; put fixed ones in --cc");
  for (const auto& [option, value, contents] : options.arguments) {
    if (option == &kProjectOption) project = {value, contents};
    if (option == &kLinkOption) link_flags = targets::process::concatenate(link_flags, split_words(value));
    if (option->role != Role::language) continue;
    const std::string flag = std::string(option == &kStandardOption ? "-std=" : option->short_name) + value;
    compiler = (compiler.empty() ? "cc" : compiler) + " " + targets::process::shell_word(flag);
  }
}

std::vector<const Option*> declared_options() {
  return {&kCompilerOption, &kRunnerOption, &kArchOption,        &kFlagsOption,
          &kIncludeOption,  &kDefineOption, &kStandardOption,    &kArgumentsOption,
          &kInputOption,    &kWithOption,   &kProjectOption,     &kLinkOption,
          &kDataOption,     &kWaiveOption,  &kCompileOnlyOption, &kFamiliesOption};
}

}  // namespace emifuzz::oracles::c
