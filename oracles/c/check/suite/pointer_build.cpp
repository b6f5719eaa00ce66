#include "oracles/c/check/suite/pointer_build.h"

#include <stdexcept>

#include "mutators/c/edits/pointer_checks.h"

namespace emifuzz::oracles::c {

bool add_pointer_checks(const Executor& executor, const Program& suite, cc::Job& job) {
  if (!lang::needs_pointer_checks(suite)) return false;
  const auto runtime = executor
                           .object_by(executor.setup.clang, {std::string(lang::pointer_check_runtime())},
                                      {"-O1", "-fno-builtin"})
                           .bytes;
  if (!runtime) throw std::runtime_error("the reference compiler cannot build the checks of pointers");
  std::string unchecked;
  for (const std::string& input : job.inputs | std::views::drop(1)) unchecked += "mainfile:" + input + "\n";
  executor.sandbox.write("unchecked.txt", unchecked);
  executor.sandbox.write("pointers.o", *runtime);
  job.inputs.emplace_back("pointers.o");
  // No array of an edited function is longer than it is declared.
  job.flags = concatenate(std::move(job.flags), {"-fsanitize=address", "-fsanitize-ignorelist=unchecked.txt",
                                                 "-fstrict-flex-arrays=3"});
  for (const std::string& name : lang::functions_wrapped_for_pointer_checks())
    job.flags.push_back("-Wl,--wrap=" + name);
  return true;
}

}  // namespace emifuzz::oracles::c
