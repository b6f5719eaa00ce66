#include "targets/cc/compiler.h"

#include <algorithm>
#include <csignal>
#include <filesystem>

#include <fmt/format.h>

#include "targets/cc/features.h"
#include "targets/unavailable.h"

namespace emifuzz::targets::cc {
namespace {

/// `__DATE__` and `__TIME__` must be the same in every build. A result from a cache shows nothing of the
/// compiler.
Words build_environment(const Words& more = {}) {
  return concatenate(more, {"SOURCE_DATE_EPOCH=0", "CCACHE_DISABLE=1"});
}

std::string first_line(std::string_view text) { return std::string(text.substr(0, text.find('\n'))); }

/// A compiler is not isolated, so it must not write through a link that a program has left in the sandbox.
void remove_links(const process::Sandbox& sandbox) {
  for (const auto& entry : std::filesystem::directory_iterator(sandbox.folder()))
    if (entry.is_symlink()) sandbox.remove(entry.path().filename().native());
}

Words profiles_in(const process::Sandbox& sandbox) {
  Words names;
  for (const auto& entry : std::filesystem::directory_iterator(sandbox.folder())) {
    const std::string extension = entry.path().extension();
    if (extension == ".gcda" || extension == ".profraw" || extension == ".profdata")
      names.push_back(entry.path().filename());
  }
  return names;
}

/// Clang reads a profile only once its own release of llvm-profdata has merged it.
bool merge_profiles(const Compiler& clang, process::Sandbox& sandbox) {
  const auto tool =
      process::find_program(first_line(clang.ask(sandbox, {"-print-prog-name=llvm-profdata"}).out));
  return tool && sandbox.run({concatenate({*tool, "merge", "-o", "default.profdata"}, profiles_in(sandbox))})
                     .succeeded();
}

}  // namespace

Words locate(std::string_view command, std::string_view role) {
  Words words = process::split_words(command);
  const auto path = process::find_program(words.empty() ? "" : words.front());
  if (!path) throw Unavailable(fmt::format("cannot find the {} '{}'", role, command));
  words.front() = *path;
  return anchored(std::move(words));
}

Compiler Compiler::known_clang(std::string path, std::string_view release) {
  Compiler clang;
  clang.command_ = {std::move(path)};
  clang.family_ = Family::clang;
  clang.banner_ = clang.version_ = fmt::format("clang {}", release);
  return clang;
}

Compiler Compiler::without(const std::vector<Words>& options) const {
  Compiler other = *this;
  other.command_ = without_options(command_, options);
  return other;
}

Compiler Compiler::retargeted(std::string_view triple, const Words& flags) const {
  Compiler other = *this;
  other.command_ = concatenate(command_, flags);
  other.triple_ = triple;
  other.banner_ = fmt::format("{}, target {}", banner_.substr(0, banner_.rfind(", target ")), triple);
  return other;
}

Compiler::Compiler(std::string_view command, process::Sandbox& sandbox) try
    : command_(locate(command, "compiler")) {
  const process::Result result = ask(sandbox, {"--version"});
  const std::string& text = result.out.empty() ? result.err : result.out;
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
  triple_ = first_line(ask(sandbox, {"-dumpmachine"}).out);
  banner_ += ", target " + triple_;
} catch (const process::CannotStart& error) {
  throw Unavailable(error.what());
}

process::Result Compiler::ask(process::Sandbox& sandbox, const Words& arguments) const {
  remove_links(sandbox);
  return sandbox.run({.arguments = concatenate(command_, arguments),
                      .limits = {.output_bytes = 16 << 20},
                      .environment = build_environment()});
}

std::optional<std::string> Compiler::preprocess(process::Sandbox& sandbox, std::string_view text,
                                                const Words& flags) const {
  sandbox.write(kSourceFile, text);
  process::Result result = ask(sandbox, concatenate(flags, {"-w", "-E", std::string(kSourceFile)}));
  return result.succeeded() ? std::optional(std::move(result.out)) : std::nullopt;
}

Build Compiler::build(process::Sandbox& sandbox, const Job& job) const {
  Words arguments = concatenate(command_, job.flags);
  arguments.emplace_back("-w");
  if (family_ == Family::clang) arguments.emplace_back("-fno-crash-diagnostics");
  if (job.wants_features) arguments = concatenate(std::move(arguments), feature_flags(family_));
  // A linker takes from a library only what the files before it need.
  Words libraries;
  std::erase_if(arguments, [&](const std::string& word) {
    const bool is_library = word.starts_with("-l") && word.size() > 2 && !word.starts_with("-load");
    if (is_library) libraries.push_back(word);
    return is_library;
  });
  arguments = concatenate(concatenate(std::move(arguments), job.inputs), libraries);
  arguments.insert(arguments.end(), {"-o", job.output, job.links ? "-lm" : "-c"});

  // A driver that writes nothing must not pass off the last build as its own.
  sandbox.remove(job.output);
  remove_links(sandbox);
  Build build = interpret(sandbox.run({.arguments = arguments,
                                       .limits = {.cpu_seconds = job.cpu_seconds},
                                       .environment = build_environment(job.environment)}));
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
  Build build{.status = BuildStatus::rejected,
              .lines = error_lines(log),
              .place = first_error_place(log),
              .log = log};
  const bool was_signalled = result.ending == process::Ending::signalled;
  if (result.ending == process::Ending::out_of_time) {
    build.status = BuildStatus::out_of_time;
    build.message = "the compiler does not finish";
  } else if (result.ending == process::Ending::stalled || result.ending == process::Ending::too_much_output ||
             (was_signalled && (result.code == SIGKILL || result.code == SIGTERM)) ||
             reports_exhaustion(log)) {
    build.status = BuildStatus::out_of_resources;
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

Build build_with_profile(const Compiler& compiler, process::Sandbox& sandbox, const Job& job,
                         const std::function<void()>& train) {
  for (const std::string& name : profiles_in(sandbox)) sandbox.remove(name);
  Job instrumented = job;
  std::ranges::replace(instrumented.flags, kProfileUse, "-fprofile-generate");
  if (Build build = compiler.build(sandbox, instrumented); !build.ok()) return build;
  train();
  if (profiles_in(sandbox).empty() ||
      (compiler.family() == Family::clang && !merge_profiles(compiler, sandbox)))
    return {.status = BuildStatus::out_of_resources, .message = "training gave no profile"};
  return compiler.build(sandbox, job);
}

}  // namespace emifuzz::targets::cc
