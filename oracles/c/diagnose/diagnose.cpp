#include "oracles/c/diagnose/diagnose.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "mutators/c/analysis/shape.h"
#include "mutators/c/cutting/real_names.h"
#include "mutators/c/generator/generate.h"
#include "oracles/c/check/variants.h"
#include "oracles/c/reduce/shrink.h"
#include "oracles/c/search.h"
#include "targets/cc/switches.h"

namespace emifuzz::oracles::c {
namespace {

struct BlameSearch {
  [[nodiscard]] Execution attempt(const Words& more) const {
    const cc::Job job{.flags = concatenate(failure.flags, more), .cpu_seconds = 5};
    return executor.execute(project, job, 1);
  }

  [[nodiscard]] bool is_fixed_by(const Words& more) const { return is_right(failure, attempt(more)); }

  /// Turns off ever more of `switches`, in order, until the failure goes. Halving finds that point.
  [[nodiscard]] std::string first_fix(std::vector<cc::Switch> switches) const {
    const auto is_fixed_by_first = [&](std::size_t count) {
      Words flags;
      for (std::size_t index = 0; index < count; ++index) flags.push_back(switches[index].off);
      return is_fixed_by(flags);
    };
    // A switch that fixes it only together with others is passed over, a few times.
    for (int round = 0; round < 3 && !switches.empty() && is_fixed_by_first(switches.size()); ++round) {
      const auto found =
          switches.begin() + static_cast<std::ptrdiff_t>(bisect(switches.size(), is_fixed_by_first)) - 1;
      if (is_fixed_by({found->off})) return found->name;
      switches.erase(found);
    }
    return "";
  }

  /// Returns a pass that cures the failure when it alone is disabled. Which instance of a pass goes wrong
  /// first depends on the case more than on the bug, so all its instances go together.
  [[nodiscard]] std::string needed_pass(const std::vector<cc::Switch>& instances) const {
    const auto pass_of = [](const std::string& name) {
      return name.substr(0, name.find_last_not_of("0123456789") + 1);
    };
    if (const std::string name = first_fix(instances); !name.empty()) return pass_of(name);
    std::set<std::string> tried;
    for (const cc::Switch& instance : instances) {
      const std::string pass = pass_of(instance.name);
      if (!tried.insert(pass).second) continue;
      Words flags;
      for (const cc::Switch& other : instances)
        if (pass_of(other.name) == pass) flags.push_back(other.off);
      if (is_fixed_by(flags)) return pass;
    }
    return "";
  }

  [[nodiscard]] std::string blame_gcc() const {
    const cc::Compiler& gcc = executor.setup.compiler;
    if (std::string flag = first_fix(cc::gcc_flags(gcc, executor.sandbox, failure.flags)); !flag.empty())
      return flag;
    if (!cc::optimises(failure.flags)) return "";
    executor.sandbox.write(cc::kSourceFile, project.text());
    const std::string pass = needed_pass(cc::gcc_passes(gcc, executor.sandbox, failure.flags));
    return pass.empty() ? "" : "pass " + pass;
  }

  [[nodiscard]] std::string blame_llvm() const {
    // Without a limit nothing is listed, so this one is merely out of reach.
    const std::vector<std::string> passes =
        cc::llvm_passes_in(attempt(cc::llvm_pass_limit(1 << 30)).build.log);
    if (passes.empty() || !is_fixed_by(cc::llvm_pass_limit(0))) return "";
    const std::size_t count = bisect(passes.size(), [&](std::size_t limit) {
      return !is_fixed_by(cc::llvm_pass_limit(static_cast<int>(limit)));
    });
    return passes[count - 1];
  }

  [[nodiscard]] std::string blame() const {
    const cc::Family family = executor.setup.compiler.family();
    if (family == cc::Family::other || !fails_like(failure, attempt({}))) return "";
    return family == cc::Family::gcc ? blame_gcc() : blame_llvm();
  }

  const Executor& executor;
  const Failure& failure;
  Project project = Project::from_text(failure.repro);
};

}  // namespace

Diagnosis diagnose(const Executor& executor, const Failure& failure) {
  const cc::Architecture* architecture = executor.setup.program.architecture;
  const std::string machine = architecture == nullptr ? "" : fmt::format(" on {}", architecture->name);
  const std::string flags = machine + (failure.flags.empty() ? "" : " at " + shell_line(failure.flags));
  // A crash names its own place, and flags that hide it would only split its group.
  if (failure.kind == FailureKind::crash)
    return {.shape = {failure.actual}, .title = fmt::format("crash{}: {}", flags, failure.actual)};

  if (failure.kind == FailureKind::slowdown) {
    const std::string change = Side{steps_of(failure.steps)}.label();
    return {.shape = {failure.signature, change},
            .title = fmt::format("tenfold {}{}{}", failure.signature, flags,
                                 change.empty() ? "" : " after " + change)};
  }
  const BlameSearch search{executor, failure};
  Diagnosis diagnosis{.blame = search.blame()};
  // A suite's signature begins with the family.
  const std::string family = failure.signature.substr(0, failure.signature.find(' '));
  if (const std::string origin = lang::origin_of(family); !origin.empty()) diagnosis.origins = {origin};
  if (const std::string file = lang::real_file_origin_of(family); !file.empty())
    diagnosis.origins.push_back(file);
  if (const lang::Parsed parsed = executor.setup.parse(search.project.text(), search.project); parsed.program)
    diagnosis.shape = lang::shape_of(*parsed.program);
  diagnosis.title = (failure.kind == FailureKind::hang ? "compiler hangs" : "wrong code") + flags;
  for (const std::string& trait : diagnosis.shape)
    diagnosis.title += (&trait == diagnosis.shape.data() ? " with " : ", ") + trait;
  // Two back ends share few bugs, even where the same pass is blamed.
  if (architecture != nullptr) {
    diagnosis.shape.push_back(fmt::format("machine {}", architecture->name));
    std::ranges::sort(diagnosis.shape);
  }
  return diagnosis;
}

}  // namespace emifuzz::oracles::c
