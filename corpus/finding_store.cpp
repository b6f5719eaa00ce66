#include "corpus/finding_store.h"

#include <algorithm>
#include <future>
#include <set>
#include <thread>

#include <fmt/format.h>

#include "corpus/errors.h"
#include "corpus/formats.h"
#include "corpus/seal.h"

namespace emifuzz::corpus {
namespace {

namespace fs = std::filesystem;

constexpr const char* kManifestFile = "finding.json";
constexpr const char* kMarkFile = "mark.json";
constexpr std::size_t kFindingsPerThread = 500;
constexpr std::array kStages = {Stage::reduced, Stage::pending, Stage::flaky};

/// Returns the path without a trailing slash, and with a name of its own even if it was given as ".".
Path with_name(const Path& folder) {
  Path path = folder.lexically_normal();
  if (!path.has_filename()) path = path.parent_path();
  return path.filename() == "." || path.filename() == ".." ? fs::weakly_canonical(fs::absolute(path)) : path;
}

std::string extension_of_repro(const Path& folder) {
  for (const Path& file : list_folder(folder))
    if (file.stem() == "repro") return file.extension().string();
  throw BadInput(fmt::format("{}: holds no repro file", folder.string()));
}

/// A finding that was put together by hand may record no sizes, and lack all but its reproducer.
std::string read_part(const Path& folder, const Manifest& manifest, const std::string& stem) {
  const std::string name = stem + manifest.finding.extension;
  const auto recorded = manifest.files.find(name);
  if (recorded == manifest.files.end())
    return stem == "repro" || fs::exists(folder / name) ? read_file(folder / name) : "";
  std::string text = read_file(folder / name);
  if (text.size() != recorded->second) {
    throw BadInput(fmt::format("{}: truncated or edited: it has {} bytes, and {} records {}",
                               (folder / name).string(), text.size(), kManifestFile, recorded->second));
  }
  return text;
}

struct Loaded {
  std::optional<StoredFinding> stored;
  std::string error;
};

Loaded try_to_load(const Path& folder) {
  try {
    return {load_finding(folder)};
  } catch (const BadInput& error) {
    // It may be a stray file, or a running campaign may have dropped it since the listing.
    return {.error = fs::is_directory(folder) ? error.what() : ""};
  }
}

}  // namespace

Path stage_folder(const Path& root, Stage stage) {
  return root / (stage == Stage::reduced ? "findings" : name_of(stage));
}

bool is_finding(const Path& folder) {
  return std::ranges::count(list_folder(folder), folder / kManifestFile) != 0;
}

bool is_collection(const Path& root) {
  return std::ranges::any_of(kStages,
                             [&](Stage stage) { return fs::is_directory(stage_folder(root, stage)); });
}

std::optional<Path> root_of(const Path& folder) {
  Path path = with_name(folder);
  if (std::distance(path.begin(), path.end()) < 3) path = fs::absolute(path).lexically_normal();
  const Path root = path.parent_path().parent_path();
  for (const Stage stage : kStages)
    if (stage_folder(root, stage) == path.parent_path()) return root;
  return std::nullopt;
}

StoredFinding load_finding(const Path& folder) {
  const Path path = with_name(folder);
  Manifest manifest = decode_manifest(read_file(path / kManifestFile), (path / kManifestFile).string());
  Finding& finding = manifest.finding;
  finding.id = path.filename().string();
  if (finding.extension.empty()) finding.extension = extension_of_repro(path);
  if (finding.extension.find('/') != std::string::npos)
    throw BadInput(fmt::format("{}: damaged: bad extension", (path / kManifestFile).string()));
  finding.evidence.repro = read_part(path, manifest, "repro");
  finding.evidence.twin = read_part(path, manifest, "twin");
  finding.evidence.source = read_part(path, manifest, "source");
  finding.first_case = read_part(path, manifest, "case");
  if (finding.evidence.source.empty()) finding.evidence.source = finding.first_case;
  if (finding.stage == Stage::reduced && finding.group.empty()) finding.group = finding.id;
  finding.mark = load_mark(path);
  finding.is_own = is_seal_of(manifest.seal, sealed_text(finding));
  return {path, std::move(finding)};
}

Collection load_collection(const Path& root) {
  std::vector<Path> folders;
  for (const Stage stage : kStages)
    std::ranges::move(list_folder(stage_folder(root, stage)), std::back_inserter(folders));
  std::vector<Loaded> loaded(folders.size());
  const std::size_t threads = std::clamp<std::size_t>(folders.size() / kFindingsPerThread, 1,
                                                      std::max(std::thread::hardware_concurrency(), 1U));
  const auto load_share = [&](std::size_t first) {
    for (std::size_t i = first; i < folders.size(); i += threads) loaded[i] = try_to_load(folders[i]);
  };
  // No pool of threads may outlive this call, as the supervisor forks.
  std::vector<std::future<void>> helpers;
  for (std::size_t first = 1; first < threads; ++first) helpers.push_back(std::async(load_share, first));
  load_share(0);
  for (std::future<void>& helper : helpers) helper.get();

  Collection collection;
  std::set<std::string> ids;
  for (Loaded& each : loaded) {
    if (!each.error.empty()) collection.errors.push_back(std::move(each.error));
    // A finding that is being moved out of pending is in two places for a moment.
    if (each.stored && ids.insert(each.stored->finding.id).second)
      collection.findings.push_back(std::move(*each.stored));
  }
  return collection;
}

void save_finding(const Path& folder, const Finding& finding) {
  const Evidence& evidence = finding.evidence;
  std::map<std::string, std::string_view> files = {{"repro" + finding.extension, evidence.repro},
                                                   {"case" + finding.extension, finding.first_case}};
  // An optional file that is there already must be overwritten, or it would outlive its finding.
  const auto add_optional = [&](const std::string& name, const std::string& text, bool needed) {
    if (needed || fs::exists(folder / name)) files[name] = text;
  };
  add_optional("source" + finding.extension, evidence.source, evidence.source != finding.first_case);
  add_optional("twin" + finding.extension, evidence.twin, !evidence.twin.empty());

  Manifest manifest{.finding = finding, .seal = finding.is_own ? seal_of(sealed_text(finding)) : ""};
  for (const auto& [name, text] : files) manifest.files[name] = text.size();
  const std::string manifest_text = encode(manifest);
  const std::string mark_text = finding.mark ? encode(*finding.mark) : "";
  files[kManifestFile] = manifest_text;
  if (finding.mark) files[kMarkFile] = mark_text;
  write_folder(folder, files);
}

Path add_finding(const Path& root, const Finding& finding) {
  Path folder = stage_folder(root, finding.stage) / finding.id;
  save_finding(folder, finding);
  return folder;
}

void revise_finding(const StoredFinding& stored) {
  const Path path = stored.folder / kManifestFile;
  write_file(path, revise_manifest(read_file(path), path.string(), stored.finding));
}

std::optional<Mark> load_mark(const Path& folder) {
  const Path path = folder / kMarkFile;
  if (!fs::exists(path)) return std::nullopt;
  return decode_mark(read_file(path), path.string());
}

void save_mark(const Path& folder, const Mark& mark) { write_file(folder / kMarkFile, encode(mark)); }

}  // namespace emifuzz::corpus
