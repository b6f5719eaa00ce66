#include "oracles/sql/diagnose/block_profiler.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "mutators/sql/generate/cases.h"
#include "oracles/sql/diagnose/neighbours.h"

namespace emifuzz::oracles::sql {
namespace {

using targets::coverage::Blocks;

constexpr unsigned kAlways = 1U << 30;
constexpr unsigned kSampleQueries = 240;
constexpr std::size_t kQueriesPerSampleCase = 3;
/// A block is common once it has run this often, and in this share of the queries so far.
constexpr unsigned kLeastCommonRuns = 10;
constexpr double kCommonShare = 0.4;
constexpr std::size_t kHoldingNeighbours = 30;
constexpr std::size_t kMostNeighbourRuns = 90;
constexpr std::size_t kMostBlocks = 1024;
/// These three numbers told the causes apart best, on real bugs and on seeded faults.
constexpr double kPowerOfRarity = 2;
constexpr double kPowerOfNecessity = 1.5;
constexpr double kLeastNecessity = 0.13;
constexpr targets::sql::Limits kSampleLimits = {kCampaignLimits.steps / 5, kCampaignLimits.rows,
                                                /*stall_milliseconds=*/500};

}  // namespace

BlockProfiler::BlockProfiler(Setup& setup)
    : setup_(setup), engine_(setup.release.open_engine(/*in_process=*/false)) {
  take(/*has_died=*/false);
  run_sample();
}

Blocks BlockProfiler::take(bool has_died) {
  Blocks blocks = engine_->take_blocks(kAlways);
  if (has_died) engine_->ignore_blocks(common_);
  std::ranges::sort(blocks);
  return blocks;
}

void BlockProfiler::run_sample() {
  mutators::Random random(0);
  for (unsigned count = 0; count < kSampleQueries;) {
    std::vector<std::string> set_up;
    std::vector<std::string> queries;
    for (std::string& statement :
         statements_in(m::generate_case(setup_.dialect, random, {}), setup_.dialect.syntax()))
      (targets::sql::is_query(statement) ? queries : set_up).push_back(std::move(statement));
    queries.resize(kQueriesPerSampleCase, "SELECT 1");
    Database database(*engine_, kSampleLimits, setup_.engine_kind.traits);
    const Blocks of_set_up =
        take(std::ranges::any_of(database.run_from_scratch(set_up), &Result::engine_died));
    Blocks newly_common;
    for (const std::string& query : queries) {
      Blocks blocks;
      std::ranges::set_union(of_set_up,
                             take(engine_->execute({&query, 1}, kSampleLimits).front().engine_died()),
                             std::back_inserter(blocks));
      ++count;
      for (const std::uint32_t block : blocks) {
        unsigned& runs = runs_[block];
        if (runs == kSampleQueries || ++runs < std::max<double>(kLeastCommonRuns, kCommonShare * count))
          continue;
        runs = kSampleQueries;
        newly_common.push_back(block);
      }
    }
    engine_->ignore_blocks(newly_common);
    common_.insert(common_.end(), newly_common.begin(), newly_common.end());
  }
}

double BlockProfiler::rarity_of(std::uint32_t block) const {
  const auto runs = runs_.find(block);
  return runs == runs_.end() ? 1 : 1 - (std::log(runs->second + 1) / std::log(kSampleQueries + 1));
}

std::pair<Outcome, Blocks> BlockProfiler::trace(const Script& script, const targets::sql::Limits& limits) {
  Database database(*engine_, limits, setup_.engine_kind.traits);
  const Outcome outcome = run_script(script, database).outcome;
  // Closing the database runs code too, which must not count for the next script.
  database.run_from_scratch({});
  return {outcome, take(outcome == Outcome::crashed)};
}

Blocks BlockProfiler::blocks_of_failure(const Script& script) {
  auto [outcome, blocks] = trace(script, kPatientLimits);
  return outcome == Outcome::violated ? std::move(blocks) : Blocks();
}

std::vector<WeightedBlock> BlockProfiler::weigh(const Failure& reduced, const Script& script,
                                                Database& judging) {
  // The first run also uses up what an engine does only once.
  if (blocks_of_failure(script).empty()) return {};
  const Blocks of_source =
      trace({.sections = {{Script::Role::set_up, script.first_set_up()},
                          {Script::Role::source, script.commands_of(Script::Role::source)}}},
            kPatientLimits)
          .second;
  const Blocks blocks = blocks_of_failure(script);
  struct Counts {
    double neighbours = 0;
    double misses = 0;

    [[nodiscard]] double share() const { return misses / std::max(neighbours, 1.0); }
  };
  std::vector<Counts> counts(blocks.size());
  std::size_t holding = 0;
  std::size_t tried = 0;
  for_each_neighbour(reduced, judging, setup_.dialect, [&](const Script& neighbour) {
    // A neighbour without a follow-up says nothing of the blocks that only the follow-up runs.
    const bool is_whole = neighbour.expect == script.expect;
    if (const auto [outcome, own] = trace(neighbour, kSampleLimits); outcome == Outcome::holds) {
      ++holding;
      for (std::size_t place = 0; place < blocks.size(); ++place) {
        if (!is_whole && !std::ranges::binary_search(of_source, blocks[place])) continue;
        ++counts[place].neighbours;
        counts[place].misses += std::ranges::binary_search(own, blocks[place]) ? 0 : 1;
      }
    }
    return holding < kHoldingNeighbours && ++tried < kMostNeighbourRuns;
  });

  double most = 0;
  for (const Counts& each : counts) most = std::max(most, each.share());
  std::vector<WeightedBlock> weighted;
  for (std::size_t place = 0; place < blocks.size(); ++place) {
    const double necessity = std::lerp(kLeastNecessity, 1.0, most == 0 ? 1 : counts[place].share() / most);
    const double weight =
        std::pow(rarity_of(blocks[place]), kPowerOfRarity) * std::pow(necessity, kPowerOfNecessity);
    weighted.push_back({blocks[place], static_cast<std::uint8_t>(std::ceil(UINT8_MAX * weight))});
  }
  std::ranges::sort(weighted, {},
                    [](const WeightedBlock& block) { return std::pair(-block.weight, block.address); });
  weighted.resize(std::min(weighted.size(), kMostBlocks));
  std::ranges::sort(weighted, {}, &WeightedBlock::address);
  return weighted;
}

bool covers(const Blocks& run, std::span<const WeightedBlock> blocks) {
  constexpr double kNearlyAll = 0.9;
  double all = 0;
  double covered = 0;
  for (const auto& [address, weight] : blocks) {
    all += weight;
    covered += std::ranges::binary_search(run, address) ? weight : 0;
  }
  return all > 0 && covered >= kNearlyAll * all;
}

}  // namespace emifuzz::oracles::sql
