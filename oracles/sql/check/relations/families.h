#pragma once

#include <vector>

#include "mutators/category.h"
#include "oracles/sql/check/relation.h"

namespace emifuzz::oracles::sql {

// One for each file in this folder.
std::vector<Relation> partitions();
std::vector<Relation> divisions();
std::vector<Relation> inclusions();
std::vector<Relation> irrelevant_data();
std::vector<Relation> permutations();
std::vector<Relation> symmetries();
std::vector<Relation> linear_maps();
std::vector<Relation> replacements();
std::vector<Relation> other_routes();
std::vector<Relation> other_plans();
std::vector<Relation> alterations();
std::vector<Relation> writes();
std::vector<Relation> opt_ins();
std::vector<Relation> validity();

using Derived = std::optional<Experiment>;

using mutators::category::kDivide, mutators::category::kInclude, mutators::category::kPermute,
    mutators::category::kSymmetry, mutators::category::kLinear, mutators::category::kReplace,
    mutators::category::kValidity;

inline bool is_whole_query(const Subject& subject, const Node& site) { return &site == &subject.query; }

/// A new predicate over the names that a core, a join or an expression sees.
Node predicate_at(const Subject& subject, const Node& site, m::Generator& generator, int depth = 1);

/// A copy of a core or a join with another clause in one place.
Node with_clause(Node node, std::size_t place, Node clause);

/// The table that an item of FROM reads, if it is an ordinary one.
const m::Table* ordinary_table_at(const Subject& subject, const Node& site);

/// Whether the expression reads `source` and nothing else of the query, so that it can be used apart from it.
bool reads_only(const Subject& subject, const Node& expression, const m::Source* source);

/// The query ordered by its own terms, then by `leading`, then by every result column.
Node totally_ordered(const Subject& subject, const std::vector<Node>& leading = {});
bool can_be_ordered(const Subject& subject, const Node& site);

}  // namespace emifuzz::oracles::sql
