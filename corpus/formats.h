#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "corpus/campaign_state.h"
#include "corpus/finding.h"

/// The JSON documents of docs/formats.md. Each decoder takes the `origin` that its errors name, and throws
/// `BadInput` for a damaged document or a newer format. Strings need not be valid UTF-8.
namespace emifuzz::corpus {

/// Raise it for a change that an older emifuzz would misread, and keep reading all lower numbers.
inline constexpr int kFormat = 1;

/// The content of finding.json. A finding's case texts and its mark have files of their own.
struct Manifest {
  Finding finding;
  /// The size of each case file, which shows whether it was truncated.
  std::map<std::string, std::size_t> files;
  std::string seal;
};

std::string encode(const Manifest& manifest);
std::string encode(const Mark& mark);
std::string encode(const CampaignState& state);
std::string encode(const Ledger& ledger);

Manifest decode_manifest(std::string_view text, const std::string& origin);
/// Returns a manifest with the grouping and the evidence of `finding`. Its seal and all other keys stay.
std::string revise_manifest(std::string_view text, const std::string& origin, const Finding& finding);
Mark decode_mark(std::string_view text, const std::string& origin);
CampaignState decode_campaign(std::string_view text, const std::string& origin);
Ledger decode_ledger(std::string_view text, const std::string& origin);

/// These encode a whole value in one string, for a pipe between processes of one build.
std::string pack(const Finding& finding);
Finding unpack(std::string_view bytes);
std::string pack(const SeedTable& seeds);
SeedTable unpack_seeds(std::string_view bytes);

}  // namespace emifuzz::corpus
