#pragma once

#include <string>
#include <string_view>

#include "corpus/files.h"
#include "corpus/finding.h"

/// A seal is a hash under a key that only this user can read. It shows that their own emifuzz wrote what a
/// folder holds, and that nobody has changed it since. The key is in $XDG_STATE_HOME/emifuzz.
namespace emifuzz::corpus {

/// Returns what the seal of a finding covers, which is all that decides what is run.
std::string sealed_text(const Finding& finding);
/// Returns what the seal of a campaign covers. A copy of its folder needs a new seal.
std::string sealed_text(const Path& root, const Target& target);

/// Makes the key if there is none. Returns an empty seal if the user has no folder in which to keep one.
std::string seal_of(std::string_view text);
bool is_seal_of(const std::string& seal, std::string_view text);

}  // namespace emifuzz::corpus
