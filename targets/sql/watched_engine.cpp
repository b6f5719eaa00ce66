#include "targets/sql/watched_engine.h"

namespace emifuzz::targets::sql {
namespace {

/// Followed by a number of times, and sent alone. It gives one row.
constexpr std::string_view kBlocksCommand = ".blocks ";

}  // namespace

std::vector<Result> WatchedEngine::run(std::span<const std::string> commands, const Limits& limits) {
  if (commands.size() != 1 || !commands.front().starts_with(kBlocksCommand))
    return engine_->run(commands, limits);
  if (!watch_) watch_ = coverage::Watch::start(library_);
  std::vector<Result> results(1);
  Row& row = results.front().rows.emplace_back();
  for (const std::uint32_t block :
       watch_->take(static_cast<unsigned>(std::stoul(commands.front().substr(kBlocksCommand.size())))))
    row.emplace_back(std::int64_t{block});
  return results;
}

coverage::Blocks take_blocks(Engine& engine, unsigned times) {
  const std::string command = std::string(kBlocksCommand) + std::to_string(times);
  const std::vector<Result> results = engine.run({&command, 1}, {});
  coverage::Blocks blocks;
  for (const Row& row : results.front().rows)
    for (const Value& block : row)
      blocks.push_back(static_cast<std::uint32_t>(std::get<std::int64_t>(block)));
  return blocks;
}

}  // namespace emifuzz::targets::sql
