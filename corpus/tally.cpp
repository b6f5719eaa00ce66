#include "corpus/tally.h"

namespace emifuzz::corpus {
namespace {

constexpr std::size_t kMaxMessages = 50;

void add(Counts& to, const Counts& from) {
  for (const auto& [key, count] : from) to[key] += count;
}

void add_message(Counts& to, const std::string& message, std::uint64_t count) {
  to[to.size() < kMaxMessages || to.contains(message) ? message : "other"] += count;
}

}  // namespace

std::uint64_t sum(const Counts& counts) {
  std::uint64_t total = 0;
  for (const auto& [key, count] : counts) total += count;
  return total;
}

RelationTally& RelationTally::operator+=(const RelationTally& other) {
  held += other.held;
  violated += other.violated;
  crashed += other.crashed;
  add(inconclusive, other.inconclusive);
  return *this;
}

KindTally& KindTally::operator+=(const KindTally& other) {
  cpu_seconds += other.cpu_seconds;
  compared += other.compared;
  new_features += other.new_features;
  return *this;
}

RelationTally Tally::total() const {
  RelationTally all;
  for (const auto& [name, relation] : relations) all += relation;
  return all;
}

void Tally::count_tool_error(const std::string& message, std::uint64_t count) {
  add_message(tool_errors, message, count);
}

void Tally::count_refusal(const std::string& cause, std::uint64_t count) {
  add_message(refusals, cause, count);
}

Tally& Tally::operator+=(const Tally& other) {
  cases += other.cases;
  refused += other.refused;
  target_cpu_seconds += other.target_cpu_seconds;
  for (const auto& [name, relation] : other.relations) relations[name] += relation;
  for (const auto& [message, count] : other.tool_errors) count_tool_error(message, count);
  for (const auto& [cause, count] : other.refusals) count_refusal(cause, count);
  add(counters, other.counters);
  for (const auto& [name, kind] : other.kinds) kinds[name] += kind;
  return *this;
}

}  // namespace emifuzz::corpus
