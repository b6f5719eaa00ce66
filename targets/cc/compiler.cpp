#include "targets/cc/compiler.h"

#include <csignal>
#include <filesystem>

#include <fmt/core.h>

#include "targets/cc/features.h"
#include "targets/cc/messages.h"
#include "targets/unavailable.h"

namespace emifuzz::targets::cc {
namespace {

using process::concatenate;

constexpr std::string_view kInputFile = "input.bin";
/// An emulator is this much slower, and takes time to start.
constexpr double kRunnerSlowdown = 20;
constexpr double kRunnerStartSeconds = 1;

Words located(std::string_view command, std::string_view role) {
  Words words = process::split_words(command);
  const auto path = process::find_program(words.empty() ? "" : words.front());
  if (!path) throw Unavailable(fmt::format("cannot find the {} '{}'", role, command));
  words.front() = *path;
  return anchored(std::move(words));
}

std::string first_line(std::string_view text) { return std::string(text.substr(0, text.find('\n'))); }

}  // namespace

Words anchored(Words arguments) {
  for (std::string& word : arguments) {
    const bool is_path_option = word.starts_with("-I") || word.starts_with("-B") || word.starts_with("-L");
    const std::string path = is_path_option ? word.substr(2) : word;
    if (std::error_code error; !path.empty() && std::filesystem::exists(path, error))
      word = word.substr(0, word.size() - path.size()) + std::filesystem::absolute(path).string();
  }
  return arguments;
}

Compiler::Compiler(std::string_view command, process::Sandbox& sandbox, std::string_view runner)
    : command_(located(command, "compiler")), runner_(runner.empty() ? Words{} : located(runner, "runner")) {
  const process::Result answer = ask(sandbox, {"--version"});
  const std::string& text = answer.out.empty() ? answer.err : answer.out;
  banner_ = first_line(text);
  std::string name = std::filesystem::path(command_.front()).filename();
  std::string number = capture(banner_, "([0-9]+\\.[0-9]+(\\.[0-9]+)?)");
  if (banner_.find("clang version") != std::string::npos) {
    family_ = Family::clang;
    name = "clang";
    number = capture(banner_, "clang version ([0-9.]+)");
  } else if (text.find("Free Software Foundation") != std::string::npos &&
             text.find("copying conditions") != std::string::npos) {
    family_ = Family::gcc;
    name = "gcc";
    number = capture(banner_, "\\) ([0-9]+\\.[0-9.]+)");
  }
  version_ = number.empty() ? name : name + " " + number;
  if (family_ == Family::other) return;
  machine_ = first_line(ask(sandbox, {"-dumpmachine"}).out);
  banner_ += ", target " + machine_;
}

process::Result Compiler::ask(process::Sandbox& sandbox, const Words& arguments) const {
  return sandbox.run({.arguments = concatenate(command_, arguments), .limits = {.output_bytes = 16 << 20}});
}

Build Compiler::build(process::Sandbox& sandbox, const Job& job) const {
  Words arguments = concatenate(command_, job.flags);
  arguments.emplace_back("-w");
  if (family_ == Family::clang) arguments.emplace_back("-fno-crash-diagnostics");
  if (job.wants_features) arguments = concatenate(std::move(arguments), feature_flags(family_));
  arguments = concatenate(std::move(arguments), job.inputs);
  arguments.insert(arguments.end(), {"-o", job.output, job.links ? "-lm" : "-c"});

  // A driver that writes nothing must not pass off the last build as its own.
  sandbox.remove(job.output);
  Build build = interpret(sandbox.run(
      {.arguments = arguments, .limits = {.cpu_seconds = job.cpu_seconds}, .environment = job.environment}));
  if (build.ok() && !std::filesystem::exists(sandbox.folder() + "/" + job.output))
    return {.status = BuildStatus::rejected, .message = "the compiler wrote no output file"};
  if (job.wants_features) {
    build.features = features_in(family_, sandbox.read(kFeatureFile));
    sandbox.remove(kFeatureFile);
  }
  return build;
}

Build interpret(const process::Result& result) {
  if (result.succeeded()) return {.log = result.err};
  const std::string log = without_quoted_source(result.err);
  Build build{.status = BuildStatus::rejected, .lines = error_lines(log), .log = log};
  const bool was_signalled = result.ending == process::Ending::signalled;
  if (result.ending == process::Ending::out_of_time) {
    build.status = BuildStatus::out_of_time;
    build.message = "the compiler does not finish";
  } else if (result.ending == process::Ending::stalled || result.ending == process::Ending::too_much_output ||
             (was_signalled && (result.code == SIGKILL || result.code == SIGTERM)) ||
             tells_of_exhaustion(log)) {
    build.status = BuildStatus::gave_out;
    build.message = "the compiler was killed, or ran out of memory or disk space";
  } else if (const std::string crash = crash_signature(log); !crash.empty() || was_signalled) {
    build.status = BuildStatus::crashed;
    build.message = crash.empty() ? fmt::format("signal {}", result.code) : crash;
  } else {
    build.message = first_error(log);
    if (build.message.empty()) build.message = fmt::format("exit status {}", result.code);
  }
  return build;
}

process::Command program_command(process::Sandbox& sandbox, const Words& arguments, std::string_view input) {
  if (!input.empty()) sandbox.write(kInputFile, input);
  return {.arguments = concatenate({"./" + std::string(kProgramFile)}, arguments),
          .input_file = std::string(input.empty() ? "" : kInputFile),
          .is_jailed = true};
}

process::Result Compiler::run(process::Sandbox& sandbox, double cpu_seconds, const Words& arguments,
                              std::string_view input) const {
  process::Command command = program_command(sandbox, arguments, input);
  command.arguments = concatenate(runner_, command.arguments);
  if (!runner_.empty()) cpu_seconds = kRunnerStartSeconds + (kRunnerSlowdown * cpu_seconds);
  command.limits = {.cpu_seconds = cpu_seconds, .output_bytes = 16 << 20};
  return sandbox.run(command);
}

}  // namespace emifuzz::targets::cc
