#pragma once

#include <charconv>
#include <cstdint>
#include <filesystem>
#include <limits>

#include <CLI/App.hpp>
#include <fmt/core.h>

#include "fuzzer/cli/options.h"
#include "oracles/system.h"

namespace emifuzz::fuzzer::cli {

inline constexpr std::uint64_t kMaxJobs = 1024;
inline constexpr std::uint64_t kMaxDepth = 16;
inline constexpr std::uint64_t kMaxStrength = 6;
inline constexpr std::uint64_t kNoLimit = std::numeric_limits<std::uint64_t>::max();

/// CLI11 would read "-1" as the largest number, and "010" as 8.
inline CLI::Validator whole_number(std::uint64_t least, std::uint64_t most) {
  const auto check = [=](std::string& text) -> std::string {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || value < least || value > most)
      return fmt::format("'{}' is not a whole number from {}{}", text, least,
                         most == kNoLimit ? " up" : fmt::format(" to {}", most));
    text = std::to_string(value);
    return "";
  };
  return {check, ""};
}

/// Declares one command. Options that several commands share are worded here once.
class Command {
 public:
  Command(CLI::App& app, Options& options) : app_(app), options_(options) {}

  template <typename Value>
  CLI::Option* option(const char* name, const char* value_name, Value& value, const std::string& help) {
    return app_.add_option(name, value, help)->type_name(value_name)->allow_extra_args(false);
  }

  /// An empty value is a value too, as from a shell variable that was never set.
  void text(const char* name, const char* value_name, std::optional<std::string>& value,
            const std::string& help) {
    app_.add_option_function<std::string>(
            name, [&value](const std::string& given) { value = given; }, help)
        ->type_name(value_name);
  }

  template <typename Value>
  void number(const char* name, Value& value, const std::string& help, std::uint64_t least,
              std::uint64_t most = kNoLimit) {
    option(name, "N", value, help)->transform(whole_number(least, most));
  }

  void flag(const char* name, bool& value, const char* help) { app_.add_flag(name, value, help); }

  void input(const char* name, const char* help) {
    app_.add_option_function<std::string>(
            name, [&options = options_](const std::string& value) { options.inputs = {value}; }, help)
        ->type_name("")
        ->required();
  }
  void inputs(const char* name, const char* help) {
    app_.add_option(name, options_.inputs, help)->type_name("")->required();
  }

  void finding() {
    input("FINDING", "A finding's folder, or the start of its id or its group's");
    ids();
  }
  void ids() {
    option("--out", "DIR", options_.out, "The campaign folder in which ids are looked up [emifuzz-out]");
  }
  void folder(const char* help) { option("DIR,--out", "", options_.out, help); }
  void language() {
    option("--target", "NAME", options_.target, "The target for a plain file [by its extension]");
  }

  void release() {
    note_library(single("--lib", "PATH", options_.libraries, "The SQLite or DuckDB library under test"));
    note_library(
        single("--bindir", "DIR", options_.libraries, "The folder of the initdb and postgres under test"));
    text("--dsn", "DSN", options_.dsn, "A running PostgreSQL server, on which to create a scratch database");
    single("--cc", "'COMMAND'", options_.compilers, "The compiler under test");
    runner();
  }
  void releases() {
    note_library(option("--lib", "PATH", options_.libraries, "The libraries to try")->allow_extra_args());
    note_library(
        option("--bindir", "DIR", options_.libraries, "The builds of PostgreSQL to try")->allow_extra_args());
    option("--cc", "'COMMAND'", options_.compilers, "The compilers to try")->allow_extra_args();
    runner();
  }
  void runner() {
    option("--runner", "'COMMAND'", options_.runner,
           "What runs a cross-compiler's output, such as qemu-aarch64");
  }
  void programs() {
    language_flag("-I,--include-dir", "DIR", "-I", "Look for C headers here too");
    language_flag("-D,--define", "NAME[=VALUE]", "-D", "Define a C macro");
    language_flag("--std", "NAME", "-std=", "The C standard, such as c11");
    option("--args", "'WORDS'", options_.arguments, "A C program's arguments; repeat it for several runs");
    option("--stdin", "FILE", options_.standard_inputs,
           "A C program's standard input; repeat it for several runs");
    option("--with", "FILE", options_.with,
           "Another source, object or library of the same C program; repeatable");
    text("--project", "FILE", options_.project,
         "A compile_commands.json with the C program's flags and other sources");
    option("--link", "'FLAGS'", options_.link_flags, "Link a C program with these, such as -lz");
    option("--data", "PATH", options_.data,
           "A file or folder that a C program reads, at this relative path; repeatable");
    option("--waive", "NAME", options_.waivers,
           "Let a C program have this kind of sanitizer report, such as alignment")
        ->delimiter(',');
    compile_only();
  }
  void compile_only() {
    flag("--compile-only", options_.compile_only,
         "Look only for crashes and hangs of the C compiler; link and run nothing");
  }
  void variants() {
    number("--variants", options_.variants, "Follow-ups for each program or query [by its size]", 1,
           kMaxVariants);
  }
  void flags() {
    option("--flags", "'FLAGS'", options_.flags, "Use only these compiler flags; repeat it for several sets");
  }
  void relations() {
    option("--relations", "A,B", options_.relations,
           "Use only these relations; 'default' stands for all that are not opt-in")
        ->delimiter(',');
    number("--depth", options_.depth,
           fmt::format("How many times over a follow-up may become the next source [{}]",
                       oracles::DomainOptions().depth),
           0, kMaxDepth);
  }
  void configurations() {
    number("--strength", options_.strength,
           "Walk settings in which any N parameters meet with all their values", 1, kMaxStrength);
    text("--model", "FILE", options_.model, "A TOML file with those parameters [the one built in]");
  }
  void database() {
    text("--db", "FILE", options_.database, "Work on a copy of this SQLite database, or of this dump");
  }
  void spec() {
    text("--spec", "FILE", options_.spec, "Check the relations of this TOML file instead of those built in");
  }
  void breakpoints() {
    flag("--no-breakpoints", options_.no_breakpoints,
         "Leave the target's code alone, and use the portable features");
  }
  void campaign(const std::string& target_help, const char* default_time) {
    option("TARGET", "", options_.target, target_help);
    text("--config", "FILE", options_.config, "A TOML file with the target and any of these options");
    release();
    flags();
    programs();
    relations();
    configurations();
    database();
    spec();
    text("--search", "PARTS", options_.search,
         "blind, or some of feedback,crossover,diversity,yield [what finds most]");
    breakpoints();
    text("--time", "TIME", options_.time,
         fmt::format("Stop after this long: 90s, 10m, 8h, 14d [{}]", default_time));
    text("--cpu-time", "TIME", options_.cpu_time, "Stop after this much CPU time, all processes together");
    number("--runs", options_.runs, "Stop after this many cases", 1);
    number("--jobs", options_.jobs, "Workers [every core]", 1, kMaxJobs);
    number("--seed", options_.seed, "With one job and --runs, a seed repeats a campaign [random]", 0);
    option("--corpus", "DIR", options_.corpus, "More seeds: a folder of cases, or one file");
    flag("--only-seeds", options_.only_seeds, "Work on --corpus alone, and generate nothing");
    option("--known", "DIR", options_.known,
           "Pass over the bugs in this folder of findings, unless marked fixed");
  }
  /// For a command that has a folder of its own.
  void out(const char* folder, const char* help) {
    option("--out", "DIR", options_.out, fmt::format("{} [{}]", help, folder));
    app_.preparse_callback([&options = options_, folder](std::size_t) { options.out = folder; });
  }
  void seed() { number("--seed", options_.seed, "Where random choices start [0]", 0); }

 private:
  void language_flag(const char* name, const char* value_name, const std::string& prefix, const char* help) {
    const auto add = [&flags = options_.language_flags, prefix](const std::vector<std::string>& values) {
      for (const std::string& value : values)
        flags.push_back(prefix + (prefix == "-I" ? std::filesystem::absolute(value).string() : value));
    };
    app_.add_option_function<std::vector<std::string>>(name, add, help)
        ->type_name(value_name)
        ->allow_extra_args(false);
  }

  void note_library(CLI::Option* option) {
    option->each([&options = options_, name = option->get_name()](const std::string&) {
      options.library_option = name;
    });
  }

  CLI::Option* single(const char* name, const char* value_name, std::vector<std::string>& values,
                      const char* help) {
    return app_
        .add_option_function<std::string>(
            name, [&values](const std::string& value) { values = {value}; }, help)
        ->type_name(value_name);
  }

  CLI::App& app_;
  Options& options_;
};

}  // namespace emifuzz::fuzzer::cli
