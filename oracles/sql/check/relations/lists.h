#pragma once

#include <vector>

#include "mutators/category.h"
#include "mutators/sql/transform/polarity.h"
#include "mutators/sql/transform/predicates.h"
#include "mutators/sql/transform/restructure.h"
#include "mutators/sql/transform/twin.h"
#include "oracles/sql/check/relation.h"

namespace emifuzz::oracles::sql {

// Each of these has a file in this folder.
std::vector<Relation> partitions();
std::vector<Relation> divisions();
std::vector<Relation> inclusions();
std::vector<Relation> irrelevant_data();
std::vector<Relation> permutations();
std::vector<Relation> symmetries();
std::vector<Relation> linear_maps();
std::vector<Relation> replacements();
std::vector<Relation> definitions();
std::vector<Relation> open_results();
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
inline bool is_plain_core(const Subject& subject, const Node& site) { return subject.is_plain_core(site); }

/// Says whether the site is of one of these kinds. The analysis skips an ORDER BY term that repeats a result.
template <Kind... kKinds>
bool is_analysed(const Subject& subject, const Node& site) {
  return (site.is(kKinds) || ...) && subject.at(site).scope != nullptr;
}

/// Derives the experiment that a rewrite of the expression at the site changes nothing.
template <m::Rewrite kRewrite>
Derived by_rewrite(const Subject& subject, const Node& site, const Step& /*step*/) {
  return subject.equals_with(site, m::rewritten(site, kRewrite, subject.analysis));
}

/// Draws a new predicate over the names that a core, a join or an expression sees, or over a table.
Node predicate_at(const Subject& subject, const Node& site, m::Generator& generator, int depth = 1);
template <int kDepth>
std::vector<Node> one_predicate(const Subject& subject, const Node& site, m::Generator& generator) {
  return {predicate_at(subject, site, generator, kDepth)};
}

/// Returns a copy of a core or a join with another clause in one place.
Node with_clause(Node node, std::size_t place, Node clause);

/// Returns the table that an item of FROM reads, if it is an ordinary one.
const m::Table* ordinary_table_at(const Subject& subject, const Node& site);
bool is_ordinary_table(const Subject& subject, const Node& site);
/// Says whether the site is an ordinary table, and no trigger or foreign key passes a change on.
bool is_plainly_writable(const Subject& subject, const Node& site);

/// Says whether the expression reads nothing of the query but `source`, and so can be used apart from it.
bool reads_only(const Subject& subject, const Node& expression, const m::Source* source);

/// Returns statements that put the query's rows into a temporary table of this name, with the columns of
/// `as_cte`.
std::vector<std::string> materialised(const Subject& subject, std::string_view name);
/// Says whether the site is the whole query, and that would read the twin of some table.
bool can_have_twin(const Subject& subject, const Node& site);
std::vector<std::string> twin_of(const Subject& subject, m::TwinForm form, bool keeps_rowids);
/// Returns the query ordered by its own terms, then by `leading`, then by every result column.
Node totally_ordered(const Subject& subject, const std::vector<Node>& leading = {});
bool can_be_ordered(const Subject& subject, const Node& site);

}  // namespace emifuzz::oracles::sql
