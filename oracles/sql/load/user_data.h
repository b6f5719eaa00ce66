#pragma once

#include <string>
#include <vector>

#include "mutators/sql/generate/samples.h"

namespace emifuzz::oracles::sql {

/// A user's database, as `--db` names it. The file is read once and never opened by an engine. All work is on
/// a copy in memory that these statements build, so a finding is plain SQL like any other.
struct UserData {
  std::vector<std::string> set_up;
  mutators::sql::Samples samples;
};

}  // namespace emifuzz::oracles::sql
