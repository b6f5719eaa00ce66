#include "targets/cc/reference.h"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include <fmt/format.h>

#include "targets/cc/probe_runtime.h"
#include "targets/llvm_release.h"
#include "targets/unavailable.h"

namespace emifuzz::targets::cc {
namespace {

constexpr std::string_view kRuntimeObject = "probes.o";
constexpr std::string_view kLogFile = "runtime.log";
/// Each process that reports adds its id to this name.
constexpr std::string_view kReportFile = "sanitizer-report";

constexpr std::string_view kDialectProbe = R"c(#if !defined __STDC_VERSION__ || __STDC_VERSION__ < 199901L
standard gnu89
#elif __STDC_VERSION__ < 201112L
standard gnu99
#elif __STDC_VERSION__ < 201710L
standard gnu11
#elif __STDC_VERSION__ == 201710L
standard gnu17
#else
standard gnu2x
#endif
)c";

std::string find_reference_compiler() {
  const auto path = process::find_program(kClang);
  if (!path)
    throw Unavailable(fmt::format("cannot find {0}, the reference compiler; install {0} and {1}", kClang,
                                  kSanitizersPackage));
  return *path;
}

std::string take_reports(const process::Sandbox& sandbox) {
  std::string reports;
  for (const auto& entry : std::filesystem::directory_iterator(sandbox.folder())) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(kReportFile)) continue;
    reports += sandbox.read(name);
    sandbox.remove(name);
  }
  return reports;
}

}  // namespace

Words watching_flags(const Words& own_names) {
  Words flags;
  for (const std::string_view name : kWatchedFunctions)
    if (std::ranges::count(own_names, name) == 0) flags.push_back(fmt::format("-Wl,--wrap={}", name));
  return flags;
}

Words lenient_flags() {
  return {"-Wno-error=implicit-function-declaration",
          "-Wno-error=implicit-int",
          "-Wno-error=int-conversion",
          "-Wno-error=incompatible-pointer-types",
          "-Wno-error=return-mismatch",
          "-Wno-error=incompatible-function-pointer-types",
          "-fbracket-depth=1000"};
}

Reference::Reference(const Words& dialect, process::Sandbox& sandbox)
    : clang_(Compiler::known_clang(find_reference_compiler(), EMIFUZZ_LLVM)),
      flags_(concatenate(concatenate(lenient_flags(), dialect), {"-O0", "-ffp-contract=off"})) {
  // LLD links the sanitizers' libraries in half the time.
  if (const auto linker = process::find_program(kLld)) flags_.push_back("--ld-path=" + *linker);
  sandbox.write(kSourceFile, fmt::format("{}{}{}", kProbeRuntime, kLogRuntime, kRedZoneRuntime));
  const Job job{.flags = {"-O1"}, .output = std::string(kRuntimeObject), .links = false};
  if (const Build build = clang_.build(sandbox, job); !build.ok())
    throw std::runtime_error(
        fmt::format("{}, the reference compiler, does not work: {}", kClang, build.message));
  runtime_object_ = sandbox.read(kRuntimeObject);
}

Job Reference::job(process::Sandbox& sandbox, Sanitizer sanitizer, const Words& waivers) const {
  sandbox.write(kRuntimeObject, runtime_object_);
  // As a flag, the object comes before every input, where its red zones must lie.
  const Words runtime = {fmt::format("-Wl,{}", kRuntimeObject)};
  return {.flags = concatenate(concatenate(sanitizer_flags(sanitizer, waivers), flags_), runtime),
          .cpu_seconds = 120};
}

ReferenceRun Reference::run(process::Sandbox& sandbox, double cpu_seconds, const Invocation& invocation) {
  const std::string reporting =
      fmt::format("print_summary=1:log_path=\"{}/{}\"", sandbox.folder(), kReportFile);
  const std::string options =
      "hard_rss_limit_mb=2048:max_allocation_size_mb=2048:handle_sigill=1:" + reporting;
  process::Command command = program_command(sandbox, invocation);
  command.limits = {
      .cpu_seconds = cpu_seconds, .memory_bytes = 0, .output_bytes = 8 << 20, .stall_seconds = 60};
  // ASan goes on only in a build that was made to recover, which is one with a waiver. Likewise it checks
  // pairs of pointers only in a build that asks for that.
  command.environment = {
      "ASAN_OPTIONS=detect_leaks=0:halt_on_error=0:detect_invalid_pointer_pairs=1:" + options,
      "MSAN_OPTIONS=" + options, "UBSAN_OPTIONS=report_error_type=1:" + reporting,
      fmt::format("EMIFUZZ_LOG={}/{}", sandbox.folder(), kLogFile)};
  sandbox.remove(kLogFile);
  ReferenceRun run{sandbox.run(command), take_reports(sandbox)};
  const std::string log = sandbox.read(kLogFile);
  if (log.empty())
    throw std::runtime_error("the program that the reference built does not start: " +
                             capture(run.result.err + run.reports + "it gives no cause", "^(.+)"));
  for (const std::string_view line : process::lines_of(log))
    if (!line.empty()) run.missing_files.emplace_back(line);
  return run;
}

Words probe_dialect(const Compiler& compiler, const Words& flags, process::Sandbox& sandbox) {
  const std::string result = compiler.preprocess(sandbox, kDialectProbe, flags).value_or("");
  Words defaults;
  if (const std::string standard = capture(result, "^ *standard (gnu[0-9x]+)"); !standard.empty())
    defaults.push_back("-std=" + standard);
  // The later flag counts, so a strict standard that was asked for stays strict.
  return concatenate(defaults, meaning_of(concatenate(compiler.command(), flags)));
}

}  // namespace emifuzz::targets::cc
