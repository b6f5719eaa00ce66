#include "oracles/c/bundle.h"

#include <sys/wait.h>

#include <csignal>
#include <sstream>

#include <fmt/format.h>

#include "mutators/c/bundle.h"

namespace emifuzz::oracles::c {
namespace {

using targets::process::Result;

/// Returns nothing if the bundle's run-time support does not compile.
std::optional<Project> bundled_project(const Executor& executor, const Bundle& bundle,
                                       const cc::Compiler& compiler, const Words& flags) {
  if (!bundle.project.is_one_file()) return std::nullopt;
  const auto runtime = executor.object_by(compiler, {std::string(lang::kBundleRuntime)}, flags).bytes;
  if (!runtime) return std::nullopt;
  Project project = bundle.project.with_text(lang::bundle_programs(bundle.texts, bundle.names));
  project.objects = {{"runtime.o", *runtime}};
  return project;
}

Behaviour behaviour_of(int status, std::string output) {
  if (WIFEXITED(status)) return {Ending::exited, WEXITSTATUS(status), std::move(output)};
  if (WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGXCPU) return {Ending::out_of_time};
  if (WTERMSIG(status) == SIGXFSZ) return {Ending::too_much_output};
  return {Ending::signalled, WTERMSIG(status), std::move(output)};
}

Behaviours run_pieces(const Executor& executor, const Bundle& bundle, const cc::Machine& machine,
                      double seconds) {
  std::vector<Behaviour> behaviours(bundle.texts.size());
  std::size_t runs = 0;
  bool is_complete = true;
  std::ignore = executor.run_each(bundle.project, [&](const cc::Invocation& invocation) {
    Result result = machine.run(executor.sandbox, seconds, invocation);
    std::istringstream statuses(result.out);
    for (std::size_t index = 0; index < behaviours.size(); ++index) {
      const std::string file = fmt::format("output-{}", index);
      int status = 0;
      is_complete &= result.succeeded() && statuses >> status;
      behaviours[index] = behaviours[index].then(runs, behaviour_of(status, executor.sandbox.read(file)));
      executor.sandbox.remove(file);
    }
    ++runs;
    return result;
  });
  return is_complete ? Behaviours(std::move(behaviours)) : std::nullopt;
}

}  // namespace

Behaviours run_on_target(const Executor& executor, const Bundle& bundle, const Words& flags,
                         double run_seconds) {
  const Setup& setup = executor.setup;
  const Words plain = concatenate(cc::meaning_of(setup.flag_sets.front()), {"-O0"});
  const auto project =
      executor.as_target([&] { return bundled_project(executor, bundle, setup.compiler, plain); });
  if (!project || !executor.build(*project, {.flags = flags}).ok()) return std::nullopt;
  return executor.as_target([&] { return run_pieces(executor, bundle, setup.machine, run_seconds); });
}

Behaviours run_on_reference(const Executor& executor, const Bundle& bundle, double run_seconds) {
  const std::optional<Project> project = bundled_project(executor, bundle, executor.setup.clang, {});
  if (!project || !executor.build_reference(*project, cc::Sanitizer::trap).ok()) return std::nullopt;
  return run_pieces(executor, bundle, cc::Machine(), run_seconds);
}

}  // namespace emifuzz::oracles::c
