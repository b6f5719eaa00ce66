#include "targets/cc/compiler.h"

#include <algorithm>
#include <csignal>
#include <filesystem>

#include <fmt/core.h>

#include "targets/cc/features.h"
#include "targets/cc/messages.h"
#include "targets/unavailable.h"

namespace emifuzz::targets::cc {
namespace {

using process::concatenate;

/// Commands run in a sandbox, where a relative path would lead nowhere.
std::string anchored(const std::string& word) {
  const bool is_path_option = word.starts_with("-I") || word.starts_with("-B") || word.starts_with("-L");
  const std::string path = is_path_option ? word.substr(2) : word;
  std::error_code error;
  if (path.empty() || !std::filesystem::exists(path, error)) return word;
  return word.substr(0, word.size() - path.size()) + std::filesystem::absolute(path).string();
}

std::string first_line(std::string_view text) { return std::string(text.substr(0, text.find('\n'))); }

}  // namespace

Compiler::Compiler(std::string_view command, process::Sandbox& sandbox)
    : command_(process::split_words(command)) {
  const auto path = process::find_program(command_.empty() ? "" : command_.front());
  if (!path) throw Unavailable(fmt::format("cannot find the compiler '{}'", command));
  command_.front() = *path;
  std::transform(command_.begin() + 1, command_.end(), command_.begin() + 1, anchored);

  const process::Result answer = ask(sandbox, {"--version"});
  const std::string& text = answer.out.empty() ? answer.err : answer.out;
  banner_ = first_line(text);
  std::string name = std::filesystem::path(*path).filename();
  std::string number = capture(banner_, "([0-9]+\\.[0-9]+(\\.[0-9]+)?)");
  if (banner_.find("clang version") != std::string::npos) {
    family_ = Family::clang;
    name = "clang";
    number = capture(banner_, "clang version ([0-9.]+)");
  } else if (text.find("Free Software Foundation") != std::string::npos) {
    family_ = Family::gcc;
    name = "gcc";
    number = capture(banner_, "\\) ([0-9]+\\.[0-9.]+)");
  }
  version_ = number.empty() ? name : name + " " + number;
  if (family_ != Family::other) banner_ += ", target " + first_line(ask(sandbox, {"-dumpmachine"}).out);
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
  Build build = interpret(sandbox.run({.arguments = arguments, .limits = {.cpu_seconds = job.cpu_seconds}}));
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

process::Result run_program(process::Sandbox& sandbox, double cpu_seconds, const Words& arguments,
                            std::string_view input_file) {
  return sandbox.run({.arguments = concatenate({"./" + std::string(kProgramFile)}, arguments),
                      .limits = {.cpu_seconds = cpu_seconds, .output_bytes = 16 << 20},
                      .input_file = std::string(input_file)});
}

}  // namespace emifuzz::targets::cc
