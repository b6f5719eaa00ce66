#pragma once

#include <span>
#include <vector>

#include "oracles/sql/check/relation.h"

namespace emifuzz::oracles::sql {

struct Plan {
  const Relation* relation;
  Step step;
  Experiment experiment;
};

/// Chooses the steps to try on the queries of one case. All the chance in a check is here.
class Planner {
 public:
  Planner(std::span<const Relation* const> relations, const mutators::Emphasis& emphasis,
          m::Generator& generator);

  /// Returns up to `count` plans, with the relations drawn by weight.
  std::vector<Plan> sample(const Subject& subject, int count);
  /// Returns up to `count` plans of every relation, over as many sites and variants as that allows. If `only`
  /// names some relations, it leaves out the others.
  std::vector<Plan> survey(const Subject& subject, std::size_t count,
                           std::span<const std::string_view> only = {});

 private:
  void try_step(const Subject& subject, const Relation& relation, const Node& site, std::size_t variant,
                std::vector<Plan>& plans);

  std::span<const Relation* const> relations_;
  m::Generator& generator_;
  /// A case uses one variant of each relation that shares its preparation. One past the last means none.
  std::vector<std::size_t> shared_variants_;
  std::vector<int> weights_;
};

}  // namespace emifuzz::oracles::sql
