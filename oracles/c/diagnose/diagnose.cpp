#include "oracles/c/diagnose/diagnose.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "mutators/c/analysis/shape.h"
#include "mutators/c/cutting/real_names.h"
#include "mutators/c/generator/generate.h"
#include "oracles/c/check/variants.h"
#include "oracles/c/diagnose/evidence.h"

namespace emifuzz::oracles::c {
Diagnosis diagnose(const Executor& executor, const Failure& failure) {
  const cc::Architecture* architecture = executor.setup.program.architecture;
  const std::string machine = architecture == nullptr ? "" : fmt::format(" on {}", architecture->name);
  const std::string flags = machine + (failure.flags.empty() ? "" : " at " + shell_line(failure.flags));
  const Project project = Project::from_text(failure.repro);
  std::vector<std::string> shape;
  if (const lang::Parsed parsed = executor.setup.parse(project.text(), project); parsed.program)
    shape = lang::shape_of(*parsed.program);
  const std::string constructs = shape.empty() ? "" : fmt::format(" with {}", fmt::join(shape, ", "));
  // A crash names its own place, and flags that hide it would only split its group.
  if (failure.kind == FailureKind::crash) {
    Diagnosis diagnosis{.shape = {failure.actual},
                        .title = fmt::format("crash{}{}: {}", flags, constructs, failure.actual)};
    add_evidence(diagnosis, executor, failure);
    return diagnosis;
  }

  if (failure.kind == FailureKind::slowdown) {
    const std::string change = Side{steps_of(failure.steps)}.label();
    return {.shape = {failure.signature, change},
            .title = fmt::format("tenfold {}{}{}", failure.signature, flags,
                                 change.empty() ? "" : " after " + change)};
  }
  Diagnosis diagnosis{.shape = shape};
  add_evidence(diagnosis, executor, failure);
  // A suite's signature begins with the family.
  const std::string family = failure.signature.substr(0, failure.signature.find(' '));
  if (const std::string origin = lang::origin_of(family); !origin.empty()) diagnosis.origins = {origin};
  if (const std::string file = lang::real_file_origin_of(family); !file.empty())
    diagnosis.origins.push_back(file);
  diagnosis.title =
      (failure.kind == FailureKind::hang ? "compiler hangs" : "wrong code") + flags + constructs;
  // Two back ends share few bugs, even where the same pass is blamed.
  diagnosis.clues.symptom = std::string(name_of(failure.kind)) + machine;
  if (architecture != nullptr) {
    diagnosis.shape.push_back(fmt::format("machine {}", architecture->name));
    std::ranges::sort(diagnosis.shape);
  }
  return diagnosis;
}

}  // namespace emifuzz::oracles::c
