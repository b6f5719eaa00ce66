#pragma once

#include <string>
#include <vector>

#include "corpus/files.h"
#include "corpus/finding.h"

namespace emifuzz::corpus {

struct StoredFinding {
  Path folder;
  Finding finding;

  [[nodiscard]] Path repro_path() const { return folder / ("repro" + finding.extension); }
};

/// The findings below one folder: a campaign's, or any other that is laid out as ROOT/findings/ID.
struct Collection {
  /// The reduced findings come first, then the pending and the flaky ones, each sorted by id.
  std::vector<StoredFinding> findings;
  /// Each finding that could not be read has a line here, which names the file.
  std::vector<std::string> errors;
};

/// Returns the folder below `root` that holds the findings of a stage.
Path stage_folder(const Path& root, Stage stage);

bool is_finding(const Path& folder);
bool is_collection(const Path& root);
/// Returns the collection that holds the finding in `folder`, if there is one.
std::optional<Path> root_of(const Path& folder);

/// Throws `BadInput`. A finding's id is the name of its folder.
StoredFinding load_finding(const Path& folder);
Collection load_collection(const Path& root);

/// Writes or replaces the finding. A mark that is in the folder stays, unless the finding has its own.
void save_finding(const Path& folder, const Finding& finding);
/// Saves a finding in the folder for its stage and id below `root`, and returns that folder.
Path add_finding(const Path& root, const Finding& finding);
/// Saves a finding's group, title, clues, facts and releases, and leaves all else in its folder as it is.
void revise_finding(const StoredFinding& stored);

std::optional<Mark> load_mark(const Path& folder);
void save_mark(const Path& folder, const Mark& mark);

}  // namespace emifuzz::corpus
