#include "oracles/c/load/load.h"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "mutators/c/frontend/headers.h"
#include "oracles/c/actions.h"

namespace emifuzz::oracles::c {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostSources = 1000;
constexpr std::size_t kMostDataFiles = 10'000;
constexpr std::size_t kMostDataBytes = 16 << 20;
/// A finding has to fit in a file that a campaign's folder can hold.
constexpr std::size_t kLargestCase = 60 << 20;

std::optional<std::string> first_other(const Words& flags, const Words& allowed) {
  const auto found =
      std::ranges::find_if(flags, [&](const std::string& flag) { return !is_among(flag, allowed); });
  return found == flags.end() ? std::nullopt : std::optional(*found);
}

void refuse_by_name(const std::string& path) {
  const std::string name = fs::path(path).filename();
  if (name.ends_with(".json"))
    throw Unavailable(path + ": is not C; name the file that holds main, and give this one with --project");
  if (is_among(name, {"Makefile", "makefile", "GNUmakefile", "CMakeLists.txt", "meson.build"}))
    throw Unavailable(
        path + ": is not C; have the build write a compile_commands.json, and give that with --project");
}

void add_link_flags(const Words& given, Project& project) {
  const Words flags = cc::anchored(given);
  if (const auto other = first_other(flags, cc::link_flags_of(flags)))
    throw Unavailable(
        fmt::format("{} is not among the link flags that a finding can keep; put it in --cc", *other));
  project.link_flags = concatenate(std::move(project.link_flags), flags);
}

void add_file(const Setup& setup, const std::string& path, Project& project) {
  const std::string name = fs::path(path).filename();
  if (path.starts_with('-')) return add_link_flags({path}, project);
  if (name.ends_with(".h")) throw Unavailable(path + ": is a header; name its folder with -I");
  if (name.ends_with(".so") || mentions(name, ".so.")) {
    if (!fs::is_regular_file(path)) throw Unavailable(path + ": no such file");
    // The program has to find it again when it starts.
    const fs::path library = fs::absolute(path);
    return add_link_flags({library, "-Wl,-rpath," + library.parent_path().string()}, project);
  }
  refuse_by_name(path);
  if (name.ends_with(".o") || name.ends_with(".a"))
    return project.objects.push_back({name, read_bytes(path)});
  project.sources.push_back(load_source(setup, {path, read_bytes(path)}, {}, /*is_named=*/true));
}

void add_data(const std::string& given, Project& project) {
  const fs::path path = fs::path(given).is_absolute() ? fs::path(lang::display_path(given))
                                                      : fs::path(given).lexically_normal();
  if (path.is_absolute())
    throw Unavailable(fmt::format("--data {}: give the relative path by which the program opens it", given));
  std::size_t bytes = 0;
  for (const lang::File& file : project.data) bytes += file.bytes.size();
  const auto add = [&](const fs::path& file) {
    bytes += project.data.emplace_back(lang::File{file.lexically_normal(), read_bytes(file)}).bytes.size();
    if (bytes > kMostDataBytes || project.data.size() > kMostDataFiles)
      throw Unavailable(fmt::format("--data {}: a program can have {} files and {} MiB of data at most",
                                    given, kMostDataFiles, kMostDataBytes >> 20));
  };
  if (!fs::is_directory(path)) return add(path);
  std::error_code error;
  for (fs::recursive_directory_iterator entry(path, error), end; !error && entry != end;
       entry.increment(error))
    if (entry->is_regular_file()) add(entry->path());
  if (error) throw Unavailable(fmt::format("{}: cannot be read: {}", given, error.message()));
  std::ranges::sort(project.data, {}, &lang::File::path);
}

}  // namespace

Project read_project(const std::string& text) {
  Project project = Project::from_text(text);
  std::optional<std::string> other = first_other(project.link_flags, cc::link_flags_of(project.link_flags));
  for (const lang::Source& source : project.sources)
    if (!other)
      other = first_other(source.flags, concatenate(cc::language_flags_of(source.flags),
                                                    cc::instruction_flags_of(source.flags)));
  if (!other) other = first_unsafe_flag(project.link_flags);
  for (const lang::Source& source : project.sources)
    if (!other) other = first_unsafe_flag(source.flags);
  if (other)
    throw lang::InputError(
        fmt::format("#pragma emifuzz names {}, which is no flag that a case may state", *other));
  if (project.sources.size() > kMostSources)
    throw lang::InputError(fmt::format("has more than {} source files", kMostSources));
  return project;
}

void apply_options(const ProgramOptions& options, Project& project) {
  project.is_compile_only |= options.is_compile_only;
  for (const std::string& name : options.waivers)
    if (!is_among(name, project.waivers)) project.waivers.push_back(name);
}

Case load(const Setup& setup, const Case& file) try {
  const ProgramOptions& options = setup.program;
  refuse_by_name(file.name);
  Project project = read_project(file.text);
  const Case first{file.name, project.text()};
  if (options.project) {
    project.sources = sources_from_database(setup, *options.project, first);
  } else {
    project.sources.front().text = load_source(setup, first, {}, /*is_named=*/!options.with.empty()).text;
  }
  for (const std::string& path : options.with)
    if (std::error_code error; !fs::equivalent(path, file.name, error)) add_file(setup, path, project);
  add_link_flags(options.link_flags, project);
  for (const std::string& path : options.data) add_data(path, project);
  if (project.runs.empty()) project.runs = options.runs;

  Case loaded{file.name, project.to_text()};
  if (loaded.text.size() > kLargestCase)
    throw lang::InputError(fmt::format("is larger than {} MiB with all its files", kLargestCase >> 20));
  return loaded;
} catch (const lang::InputError& error) {
  throw Unavailable(message_at(file.name, {}, error.what()));
}

}  // namespace emifuzz::oracles::c
