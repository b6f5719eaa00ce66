#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "corpus/campaign_state.h"
#include "corpus/files.h"

namespace emifuzz::corpus {

/// Returns the present time, as in "2031-01-31T23:59:59Z".
std::string utc_now();

// Anybody may read a campaign's folder at any time. These throw `BadInput`.

bool is_campaign(const Path& root);
/// Says why `root` is of no use. `lack` is the reason if it exists and holds no shards.
[[noreturn]] void refuse_folder(const Path& root, std::string_view lack);
CampaignState load_campaign(const Path& root);
/// Returns an empty ledger if `root` has none.
Ledger load_ledger(const Path& root);
/// Whether another process holds the folder. The holder itself must not ask: that would drop its lock.
bool is_running(const Path& root);

/// Returns the folder in which the shards that share `root` have their own campaign folders.
Path shards_folder(const Path& root);
/// Lists the shards that have begun.
std::vector<Path> list_shards(const Path& root);

/// The counts of one campaign. A merged folder keeps those of each, so that merging it again adds nothing.
struct Part {
  CampaignState state;
  Ledger ledger;
};

bool is_merged(const Path& root);
/// Returns the parts under keys that identify their campaigns. An unmerged campaign is its own only part.
std::map<std::string, Part> load_parts(const Path& root);

/// The sole right to change a campaign's folder. It ends with this object or this process.
class CampaignFolder {
 public:
  /// Creates the folder, or opens the campaign in it. Throws `BadInput`, having changed nothing, if it is in
  /// use, belongs to another target, has a newer format or holds something else.
  CampaignFolder(Path root, const Target& target);

  [[nodiscard]] bool resumed() const { return resumed_; }
  CampaignState& state() { return state_; }
  Ledger& ledger() { return ledger_; }

  void save_state(std::string updated_at = utc_now());
  void save_ledger() const;
  void save_part(const std::string& key, const Part& part) const;
  /// Throws `WriteFailed` if the disk is nearly full.
  void require_free_space() const;
  /// Keeps the first few cases on which emifuzz itself failed, and returns the path of this one if it is
  /// kept.
  [[nodiscard]] std::optional<Path> keep_tool_error(std::string_view text, std::string_view extension) const;

 private:
  Path root_;
  Descriptor lock_;
  bool resumed_ = false;
  CampaignState state_;
  Ledger ledger_;
};

}  // namespace emifuzz::corpus
