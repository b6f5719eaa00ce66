#include "oracles/c/executor.h"

#include <algorithm>
#include <filesystem>
#include <future>

#include <fmt/format.h>

namespace emifuzz::oracles::c {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSecondFile = "second.c";
constexpr const char* kFirstObject = "case.o";
constexpr const char* kRunFolder = "run";
constexpr double kTrainingSeconds = 4;

/// Writes the lines of `text` to the one or two files that they belong to. Each keeps its number.
Words write_first_source(const Sandbox& sandbox, const std::string& text) {
  if (!lang::has_second_file(text)) {
    sandbox.write(cc::kSourceFile, text);
    return {};
  }
  std::string first;
  std::string second;
  bool is_in_second = false;
  for (const std::string_view line : targets::process::lines_of(text)) {
    is_in_second = line.starts_with(lang::kBeginFile) || (is_in_second && !line.starts_with(lang::kEndFile));
    first.append(is_in_second ? "" : line).append("\n");
    second.append(is_in_second ? line : "").append("\n");
  }
  sandbox.write(cc::kSourceFile, first);
  sandbox.write(kSecondFile, second);
  return {kSecondFile};
}

cc::Job job_for(const lang::Source& source, const cc::Job& job, std::string output) {
  return {.flags = concatenate(job.flags, source.flags),
          .output = std::move(output),
          .links = false,
          .wants_features = job.wants_features,
          .cpu_seconds = job.cpu_seconds};
}

Object object_of(const Executor& executor, const cc::Compiler& compiler, const lang::Source& source,
                 cc::Job job) {
  // Only the first source is trained and watched.
  std::erase(job.flags, cc::kProfileUse);
  job.wants_features = false;
  job = job_for(source, job, kFirstObject);
  const std::uint64_t key = key_of(source.text, concatenate(compiler.command(), job.flags));
  if (auto bytes = executor.setup.caches.objects.find(key)) return {std::move(bytes)};
  executor.sandbox.write(cc::kSourceFile, source.text);
  Object object{.build = compiler.build(executor.sandbox, job)};
  if (!object.build.ok()) return object;
  object.bytes = std::make_shared<const std::string>(executor.sandbox.read(kFirstObject));
  executor.setup.caches.objects.keep(key, object.bytes, object.bytes->size());
  return object;
}

/// Writes all that is linked with the first source, and adds it to the job's inputs.
cc::Build add_other_files(const Executor& executor, const cc::Compiler& compiler, const Project& project,
                          cc::Job& job) {
  const auto add = [&](const std::string& extension, const std::string& bytes) {
    executor.sandbox.write(job.inputs.emplace_back(fmt::format("part{}{}", job.inputs.size(), extension)),
                           bytes);
  };
  for (const lang::Source& source : project.sources | std::views::drop(1)) {
    const Object object = object_of(executor, compiler, source, job);
    if (!object.bytes) return object.build;
    add(".o", *object.bytes);
  }
  for (const lang::File& file : project.objects) add(file.path.ends_with(".a") ? ".a" : ".o", file.bytes);
  job.inputs = concatenate(std::move(job.inputs), project.link_flags);
  return {};
}

cc::Build compile_on_target(const Executor& executor, const cc::Job& job) {
  return job.wants_features && executor.tracer != nullptr
             ? executor.tracer->build(executor.setup.compiler, job)
             : executor.setup.compiler.build(executor.sandbox, job);
}

Behaviour run_on(const Executor& executor, const cc::Machine& machine, const Project& project,
                 double cpu_seconds) {
  return executor.run_each(project, [&](const cc::Invocation& invocation) {
    return machine.run(executor.sandbox, cpu_seconds, invocation);
  });
}

cc::Build build_on_target(const Executor& executor, const Project& project, cc::Job job,
                          const WantsLink& wants_link) {
  const cc::Compiler& compiler = executor.setup.compiler;
  const lang::Source& first = project.sources.front();
  if (!job.links || project.is_compile_only) {
    executor.sandbox.write(cc::kSourceFile, first.text);
    cc::Build build = compile_on_target(executor, job_for(first, job, kFirstObject));
    if (build.ok() && wants_link) wants_link(key_of(executor.sandbox.read(kFirstObject)));
    return build;
  }
  if (cc::Build failure = add_other_files(executor, compiler, project, job); !failure.ok()) return failure;
  job.inputs = concatenate(write_first_source(executor.sandbox, first.text), job.inputs);

  if (cc::is_profile_guided(job.flags)) {
    job.flags = concatenate(std::move(job.flags), first.flags);
    job.wants_features = false;
    // The other runs then meet code that was tuned for something else.
    Project trained = project;
    trained.runs.resize(std::min<std::size_t>(trained.runs.size(), 1));
    return cc::build_with_profile(compiler, executor.sandbox, job, [&] {
      run_on(executor, executor.setup.machine, trained, kTrainingSeconds);
    });
  }
  if (!wants_link || lang::has_second_file(first.text)) {
    job.flags = concatenate(std::move(job.flags), first.flags);
    return compile_on_target(executor, job);
  }
  cc::Build compiled = compile_on_target(executor, job_for(first, job, kFirstObject));
  if (!compiled.ok() || !wants_link(key_of(executor.sandbox.read(kFirstObject)))) return compiled;
  std::ranges::replace(job.inputs, cc::kSourceFile, kFirstObject);
  job.flags = concatenate(std::move(job.flags), first.flags);
  job.wants_features = false;
  cc::Build linked = compiler.build(executor.sandbox, job);
  return linked.ok() ? compiled : linked;
}

/// Gives the working folder, which lies deep enough for data paths that begin with "..".
std::string lay_out_data(const Sandbox& sandbox, const std::vector<lang::File>& data) {
  const fs::path root = fs::path(sandbox.folder()) / kRunFolder;
  if (std::error_code error; !data.empty() || fs::is_symlink(root) || !fs::is_empty(root, error))
    fs::remove_all(root);
  std::ptrdiff_t depth = 0;
  for (const lang::File& file : data) depth = std::max(depth, std::ranges::count(fs::path(file.path), ".."));
  fs::path folder = kRunFolder;
  for (; depth > 0; --depth) folder /= kRunFolder;
  fs::create_directories(sandbox.folder() / folder);
  for (const lang::File& file : data) {
    const fs::path path = (folder / file.path).lexically_normal();
    fs::create_directories(sandbox.folder() / path.parent_path());
    sandbox.write(path.native(), file.bytes);
  }
  return folder;
}

}  // namespace

cc::Build Executor::build(const Project& project, const cc::Job& job, const WantsLink& wants_link) const {
  return as_target([&] { return build_on_target(*this, project, job, wants_link); });
}

Behaviour Executor::run(const Project& project, double cpu_seconds) const {
  return as_target([&] { return run_on(*this, setup.machine, project, cpu_seconds); });
}

Execution Executor::execute(const Project& project, const cc::Job& job, double run_seconds) const {
  Execution execution{build(project, job)};
  if (execution.build.ok() && !project.is_compile_only) execution.behaviour = run(project, run_seconds);
  return execution;
}

std::optional<std::uint64_t> Executor::code_of(const lang::Source& source, const Words& flags) const {
  const auto object = as_target([&] { return object_by(setup.compiler, source, flags).bytes; });
  return object ? std::optional(key_of(*object)) : std::nullopt;
}

cc::Build Executor::build_with(const cc::Compiler& compiler, const Project& project, cc::Job job) const {
  if (cc::Build failure = add_other_files(*this, compiler, project, job); !failure.ok()) return failure;
  job.inputs =
      concatenate(concatenate(write_first_source(sandbox, project.text()), job.inputs), setup.link_flags);
  job.flags = concatenate(std::move(job.flags), project.sources.front().flags);
  return compiler.build(sandbox, job);
}

cc::Build Executor::build_reference(const Project& project, cc::Sanitizer sanitizer,
                                    const Words& more_flags) const {
  const cc::Reference& reference = setup.reference(sandbox);
  cc::Job job = reference.job(sandbox, sanitizer, project.waivers);
  job.flags = concatenate(std::move(job.flags), more_flags);
  return build_with(reference.compiler(), project, std::move(job));
}

Behaviour Executor::run_here(const Project& project, double cpu_seconds) const {
  return run_on(*this, cc::Machine(), project, cpu_seconds);
}

Object Executor::object_by(const cc::Compiler& compiler, const lang::Source& source,
                           const Words& flags) const {
  return object_of(*this, compiler, source, {.flags = flags});
}

Behaviour Executor::run_each(
    const Project& project,
    const std::function<targets::process::Result(const cc::Invocation&)>& start) const {
  const std::vector<lang::Run> runs = project.runs_to_make();
  Behaviour behaviour;
  for (std::size_t index = 0; index < runs.size() && behaviour.exited(); ++index)
    behaviour = behaviour.then(index, Behaviour::of(start({runs[index].arguments, runs[index].input,
                                                           lay_out_data(sandbox, project.data)})));
  return behaviour;
}

void ExecutorPool::for_each(std::size_t count,
                            const std::function<void(const Executor&, std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&](const Executor& executor) {
    for (std::size_t index = next++; index < count; index = next++) work(executor, index);
  };
  std::vector<std::future<void>> threads;
  for (std::unique_ptr<Sandbox>& sandbox : spare_sandboxes_) {
    if (threads.size() + 1 >= count) break;
    if (!sandbox) sandbox = std::make_unique<Sandbox>();
    threads.push_back(std::async(std::launch::async, drain, Executor{first_.setup, *sandbox}));
  }
  drain(first_);
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace emifuzz::oracles::c
