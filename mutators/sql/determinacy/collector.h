#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "mutators/sql/determinacy/obligations.h"
#include "mutators/sql/meaning/analysis.h"
#include "mutators/sql/meaning/functions.h"
#include "mutators/sql/syntax/build.h"

namespace emifuzz::mutators::sql {

/// Finds the places of one query where the engine may choose, and writes a probe for each. With affinities, a
/// probe returns the rows that reach the place, as emifuzz knows which values are equal. With sorts, only the
/// engine knows that, so a probe returns the offending rows alone. Only obligations.cpp uses this class.
class Collector {
 public:
  /// With `is_ordered`, the order of the query's rows must be decided too.
  Collector(const Analysis& analysis, bool is_ordered, std::vector<Obligation>& out)
      : analysis_(analysis), is_ordered_(is_ordered), out_(out) {}
  void collect();

 private:
  using Demand = Obligation::Demand;
  struct Term {
    Node expression;
    Collation collation;
  };
  using Terms = std::vector<Term>;

  static constexpr std::string_view kTies = "values that differ compare equal";

  // What a query's parts are: obligations.cpp
  [[nodiscard]] const Site& at(const Node& node) const { return analysis_.at(node); }
  [[nodiscard]] bool has_sorts() const { return analysis_.has_sorts(); }
  [[nodiscard]] bool has(Capability capability) const { return analysis_.language().has(capability); }
  [[nodiscard]] bool has_one_input_row(const Node& core) const;
  [[nodiscard]] bool has_one_row_at_most(const Node& body) const;
  /// Says whether two values of the expression are sure to be identical if they are equal.
  [[nodiscard]] bool is_plain(const Node& expression) const;
  [[nodiscard]] bool are_plain(const Terms& terms) const;
  [[nodiscard]] bool has_plain_outputs(const Node& body) const;
  static bool can_trust_sorts(const Analysis& analysis);
  [[nodiscard]] Term term(const Node& expression) const;
  [[nodiscard]] Terms terms(const Node& items) const;
  [[nodiscard]] static Terms joined(Terms first, const Terms& second);
  /// Returns a term of GROUP BY or ORDER BY, with a number or an alias spelled out.
  [[nodiscard]] Term resolved(const Node& expression, const Node& body, bool alias_first) const;
  /// Returns the keys that every group has, and so none of a grouping set.
  [[nodiscard]] Terms group_terms(const Node& core) const;
  /// Returns the core that evaluates an expression, also one of its ORDER BY, or null in VALUES and LIMIT.
  [[nodiscard]] const Node* core_of(const Node& expression) const;
  [[nodiscard]] bool reaches_only_values(const Node& node) const;
  /// Makes the last obligation an alternative to the one before it.
  void join_last_two();

  // probes.cpp
  [[nodiscard]] Node uncorrelated(const Node& condition, const Node& core) const;
  [[nodiscard]] Node rows_of(const Node& arm) const;
  [[nodiscard]] Node under_ctes(const Node& place, Node body) const;
  [[nodiscard]] std::string spelled(const Node& probe) const;
  [[nodiscard]] std::string probe_at(const Node& place, Node body) const;
  [[nodiscard]] static Node nth(std::size_t place);
  [[nodiscard]] std::size_t width_of(const Node& rows) const;
  [[nodiscard]] Node over_probed(Node body, Node rows, std::size_t named) const;
  [[nodiscard]] Node whole_row(const Node& rows) const;
  [[nodiscard]] static Node rows_differ(const Node& whole);
  [[nodiscard]] std::string ties_probe(Demand demand, Node rows, std::vector<Node> keys,
                                       std::size_t named) const;
  [[nodiscard]] Node input_of(const Node& core, bool for_window, std::vector<Node> results) const;
  void demand_of_input(const Node& core, bool for_window, Demand demand, std::string_view unmet,
                       const Terms& keys, std::vector<Node> others = {});
  void demand_distinct(const Node& place, const Node& body, Node rows, std::string_view unmet,
                       std::string culprit);

  // Which rows a query takes: rows.cpp
  struct Order;
  void of_select(const Node& select, bool ordered);
  void of_order(const Node& select, bool may_order_ties);
  [[nodiscard]] std::optional<Order> order_of(const Node& select, Node rows,
                                              std::span<const Node> orderings) const;
  void demand_order(const Node& select, Order order, std::string culprit);
  void demand_clean_cuts(const Node& select);
  [[nodiscard]] Terms correlation_keys(const Node& body) const;
  void of_core(const Node& core);
  void of_groups(const Node& core);
  void find_bare(const Node& node, const Node& core, const Terms& groups, std::vector<Node>& bare) const;
  void of_asof_join(const Node& join);
  void of_opaque(const Node& node);

  // aggregates.cpp
  void of_call(const Node& call);
  void of_collecting(const Node& call, const Node& core);
  void of_sum(const Node& call, const Node& core);
  void demand_other_type(const Node& call, const Node& core, std::initializer_list<std::string_view> patterns,
                         std::string_view unmet);
  void of_quotient(const Node& node);
  void allow_harmless_rounding(const Node& call);
  void of_window(const Node& call, const Node& core);
  bool add_window_free_parts(const Node& node, const Node& core, std::vector<Node>& parts) const;

  // Values that show more than they should: values.cpp
  void demand_places(std::vector<Node> queries);
  void of_arms(const Node& select);
  void of_compared(const Node& node);
  [[nodiscard]] const Node* operand_whose_zero_shows(const Node& node) const;
  void of_zero(const Node& operand);
  void of_zero_dates();
  void of_clock();
  void demand_other_than_now(const std::vector<Node>& values, const Node& from);

  const Analysis& analysis_;
  bool is_ordered_;
  std::vector<Obligation>& out_;
  bool trusts_sorts_ = can_trust_sorts(analysis_);
};

}  // namespace emifuzz::mutators::sql
