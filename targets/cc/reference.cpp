#include "targets/cc/reference.h"

#include <algorithm>
#include <array>

#include "targets/cc/messages.h"
#include "targets/cc/probe_runtime.h"
#include "targets/unavailable.h"

namespace emifuzz::targets::cc {
namespace {

using process::concatenate;

constexpr std::string_view kRuntimeObject = "probes.o";

std::string reference_command() {
  // The front end is Clang 19's library, and needs that release's built-in headers.
  if (!process::find_program("clang-19"))
    throw Unavailable(
        "cannot find clang-19, the reference compiler; install clang-19 and libclang-rt-19-dev");
  return "clang-19";
}

Words flags_of(Sanitizer sanitizer) {
  switch (sanitizer) {
    case Sanitizer::trap:
      // Drivers call what they test through pointers of one type.
      return {"-fsanitize=undefined", "-fno-sanitize=function", "-fsanitize-trap=undefined",
              "-ftrap-function=__emi_trap"};
    case Sanitizer::address_and_undefined:
      return {"-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-gline-tables-only"};
    case Sanitizer::memory: return {"-fsanitize=memory", "-gline-tables-only"};
  }
  return {};
}

}  // namespace

Words meaning_of(const Words& flags) {
  constexpr std::array<std::string_view, 6> kWithValue = {"-I",       "-D",      "-U",
                                                          "-isystem", "-iquote", "-include"};
  constexpr std::array<std::string_view, 8> kSwitches = {"-ansi",         "-fwrapv",       "-funsigned-char",
                                                         "-fsigned-char", "-fshort-enums", "-fshort-wchar",
                                                         "-fcommon",      "-fgnu89-inline"};
  Words kept;
  for (std::size_t index = 0; index < flags.size(); ++index) {
    const std::string& flag = flags[index];
    const auto begins = [&](std::string_view option) { return flag.starts_with(option); };
    if (std::ranges::none_of(kWithValue, begins) && !begins("-std=") &&
        std::ranges::count(kSwitches, flag) == 0)
      continue;
    kept.push_back(flag);
    if (std::ranges::count(kWithValue, flag) != 0 && index + 1 < flags.size()) kept.push_back(flags[++index]);
  }
  return kept;
}

Reference::Reference(const Words& flags, process::Sandbox& sandbox)
    : clang_(reference_command(), sandbox),
      // Older programs stay usable; the sanitizers judge what they then do.
      language_flags_(concatenate({"-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int",
                                   "-Wno-error=int-conversion", "-Wno-error=return-mismatch"},
                                  meaning_of(flags))) {
  // It links the sanitizers' libraries in half the time.
  if (const auto linker = process::find_program("ld.lld-19")) link_flags_ = {"--ld-path=" + *linker};
  sandbox.write(kSourceFile, kProbeRuntime);
  const Job job{.flags = {"-O1"}, .output = std::string(kRuntimeObject), .links = false};
  if (const Build build = clang_.build(sandbox, job); !build.ok())
    throw Unavailable("clang-19, the reference compiler, does not work: " + build.message);
  runtime_object_ = sandbox.read(kRuntimeObject);
}

Build Reference::build(process::Sandbox& sandbox, Sanitizer sanitizer, const Words& more_inputs) const {
  sandbox.write(kRuntimeObject, runtime_object_);
  Job job{.flags = concatenate(concatenate(flags_of(sanitizer), language_flags_), link_flags_)};
  job.flags.insert(job.flags.end(), {"-O0", "-ffp-contract=off"});
  job.inputs = concatenate({std::string(kSourceFile), std::string(kRuntimeObject)}, more_inputs);
  return clang_.build(sandbox, job);
}

process::Result Reference::run(process::Sandbox& sandbox, double cpu_seconds, const Words& arguments,
                               std::string_view input) {
  const std::string options = "hard_rss_limit_mb=2048:max_allocation_size_mb=2048:handle_sigill=1";
  process::Command command = program_command(sandbox, arguments, input);
  command.limits = {
      .cpu_seconds = cpu_seconds, .memory_bytes = 0, .output_bytes = 8 << 20, .stall_seconds = 60};
  command.environment = {"ASAN_OPTIONS=detect_leaks=0:" + options, "MSAN_OPTIONS=" + options,
                         "UBSAN_OPTIONS="};
  return sandbox.run(command);
}

std::optional<Objection> Reference::objection_in(const process::Result& result) {
  if (result.succeeded()) return std::nullopt;
  std::string cause = capture(result.err, ": runtime error: (.*)");
  if (cause.empty()) cause = capture(result.err, "==[0-9]+==[A-Z]+: [A-Za-z]+Sanitizer: ([A-Za-z-]+)");
  if (cause.empty()) cause = capture(result.err, "Sanitizer: (hard rss limit exhausted)");
  if (cause.empty()) return std::nullopt;
  const std::string line = capture(result.err, "case\\.c:([0-9]{1,9})");
  return Objection{line.empty() ? 0 : std::stoi(line), cause};
}

std::optional<std::string> Reference::preprocess(process::Sandbox& sandbox, std::string_view text) const {
  sandbox.write(kSourceFile, text);
  process::Result result =
      clang_.ask(sandbox, concatenate(language_flags_, {"-E", "-P", std::string(kSourceFile)}));
  if (!result.succeeded()) return std::nullopt;
  return std::move(result.out);
}

}  // namespace emifuzz::targets::cc
