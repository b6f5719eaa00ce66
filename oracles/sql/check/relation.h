#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mutators/sql/generate/generator.h"
#include "mutators/sql/meaning/analysis.h"
#include "oracles/sql/expect/rows.h"
#include "oracles/system.h"

namespace emifuzz::oracles::sql {

namespace m = mutators::sql;
using m::Capability;
using m::Kind;
using m::Node;
using m::Understanding;
namespace slot = m::slot;

/// Says what must have one right answer for a mismatch to count.
enum class Premise : std::uint8_t { both_sides, source, follow_up, count_of_source };
/// An experiment has two sides that run on one database, and says what must hold between them. A side is the
/// rows of all its statements.
struct Experiment {
  Expectation expect = Expectation::equal;
  std::vector<std::string> source;
  std::vector<std::string> follow_up;
  /// These statements run between the sides.
  std::vector<std::string> preparation;
  /// These take back a preparation that a rollback would not, as it changes a setting.
  std::vector<std::string> undo;
  /// These run before the source, and `undo` takes them back too.
  std::vector<std::string> settings;
  double tolerance = 0;
  Premise premise = Premise::both_sides;

  bool operator==(const Experiment&) const = default;
};

/// Returns the experiment with `other` in place of each statement of its sides that is `text`.
Experiment with_text(Experiment experiment, std::string_view text, std::string_view other);
/// A step is one use of a relation, as plain data. Deriving an experiment from it involves no chance.
struct Step {
  std::string relation;
  /// The site is the id of a node of the query.
  int site = 1;
  std::size_t variant = 0;
  /// The relation brings these expressions in. It must be sound for any, as the reducer changes them.
  std::vector<Node> arguments;
};

std::string to_text(const Step& step);
std::optional<Step> parse_step(std::string_view text);

/// A subject is a source query with all that is known of it.
struct Subject {
  const Node& query;
  const std::string& sql;
  const m::Analysis& analysis;
  const m::Catalog& catalog;
  const m::Dialect& dialect;
  /// Asks the database for a fact, and returns nothing if the query fails.
  std::function<std::optional<Rows>(const std::string&)> ask;
  /// If the check runs under a pair of rows, the configuration relation takes these arguments.
  std::span<const Node> configuration;
  /// If set, this keeps what `remembered` has worked out for as long as the catalog stands.
  std::map<std::string_view, std::vector<std::string>>* memory = nullptr;
  /// If a user's file has the query in other words than `sql`, these are those words. They may be an EXECUTE.
  std::string_view written;

  /// Caches statements that follow from the catalog alone, and are costly to work out for each query.
  [[nodiscard]] std::vector<std::string> remembered(
      std::string_view key, const std::function<std::vector<std::string>()>& derive) const;

  [[nodiscard]] const m::Language& language() const { return catalog.language(); }
  [[nodiscard]] bool has_sorts() const { return language().types.model == m::TypeModel::sorts; }
  [[nodiscard]] const m::Site& at(const Node& node) const { return analysis.at(node); }
  [[nodiscard]] bool is_executed() const;
  /// Returns the number of the query's columns. It may be too low for a query without rows.
  [[nodiscard]] std::size_t width() const;
  /// Says whether `site` is the whole query's only core, has a FROM, and is under no LIMIT.
  [[nodiscard]] bool is_main_core(const Node& site) const;
  /// Says whether `site` is the main core, and each of its rows comes from one row of its FROM.
  [[nodiscard]] bool is_plain_core(const Node& site) const;

  /// Says whether neither the database nor the query uses a name, so that a relation may.
  [[nodiscard]] bool is_free(std::string_view name) const;
  /// Returns a tree as the engine takes it. A relation builds trees, and leaves their spelling to this.
  [[nodiscard]] std::string spell(const Node& statement) const;
  [[nodiscard]] std::string quoted(std::string_view name) const;
  /// Returns the SQL of the query with one node replaced.
  [[nodiscard]] std::string with(const Node& site, const Node& replacement) const;
  /// Returns the SQL of the query without the names of any indexes.
  [[nodiscard]] std::string without_index_hints() const;
  /// Returns the SQL of the query as it reads a twin.
  [[nodiscard]] std::string on_twin() const;
  /// Returns the SQL of another query under the same WITH.
  [[nodiscard]] std::string instead(Node body) const;
  /// Returns the experiment that `follow_up` gives the same rows as the query.
  [[nodiscard]] Experiment equals(std::string follow_up, std::vector<std::string> preparation = {},
                                  std::vector<std::string> undo = {}) const;
  [[nodiscard]] std::optional<Experiment> equals_with(const Node& site,
                                                      const std::optional<Node>& replacement) const;
  /// Returns `body` as a CTE called `name`, with columns c0, c1, ... as many as the query has.
  [[nodiscard]] Node as_cte(std::string_view name, Node body) const;
};

struct Relation {
  RelationInfo info;
  /// A campaign tries the relations in proportion to their weights.
  int weight = 1;
  std::size_t variants = 1;
  /// Says whether a node may be the site. Every node is asked, so the test is quick; `derive` may still
  /// decline.
  bool (*applies)(const Subject&, const Node& site) = nullptr;
  /// Makes the step's arguments. It is null if the relation takes none.
  std::vector<Node> (*invent)(const Subject&, const Node& site, m::Generator&) = nullptr;
  std::optional<Experiment> (*derive)(const Subject&, const Node& site, const Step&) = nullptr;
  /// The site is the whole query, and the preparation is costly but the same for every query. A campaign then
  /// uses one variant for a whole case.
  bool shares_preparation = false;
  /// The sides agree only on the rows for which they were derived.
  bool rests_on_rows = false;
  /// The relation applies to a query that is understood this well, or better.
  Understanding understanding = Understanding::clauses;
  /// The relation exists only for the languages that have all these capabilities.
  std::vector<Capability> needs;

  [[nodiscard]] bool suits(const Subject& subject) const {
    return suits(subject.language()) && subject.analysis.footprint().limit.understanding >= understanding;
  }
  /// A relation that has the same text on both sides runs the user's own words, and not those of the printer.
  [[nodiscard]] Experiment as_written(const Subject& subject, Experiment experiment) const;
  [[nodiscard]] bool suits(const m::Language& language) const {
    return std::ranges::all_of(needs, [&](Capability each) { return language.has(each); });
  }
};

const std::vector<Relation>& relations();
const Relation* relation_named(std::string_view name);

/// Declines if the step does not fit the query.
std::optional<Experiment> derive(const Subject& subject, const Step& step);

/// These two relations are about the engine and the database, rather than about a query.
inline constexpr std::string_view kRuns = "runs";
inline constexpr std::string_view kIntegrity = "integrity";
Experiment integrity_experiment();

inline constexpr std::string_view kTwin = "twin";
inline constexpr std::string_view kFixedOrder = "fixed-order";
/// Where only some relations can be tried on a user's query, these come first: the one list if the query has
/// one right result, and the other if it has several.
inline constexpr std::array<std::string_view, 4> kFirstIfDecided = {kBaselineRelation, "optimizations-off",
                                                                    "prepared", "count"};
inline constexpr std::array<std::string_view, 5> kFirstIfOpen = {kFixedOrder, "limit-subset", "drop-column",
                                                                 "per-row", "count"};
/// The reducer prefers these relations, the plainest first, as they change nothing but the plan. One bug is
/// caught by a dozen relations, and should end as one report.
inline constexpr std::array<std::string_view, 7> kCanonical = {
    kRuns, "opaque-filter", "optimizations-off", "not-indexed", "through-subquery", "per-row", kTwin};

/// This counts the rows of the change just before it, so it is determinate although it calls `changes`.
inline constexpr std::string_view kChangedRows = "SELECT changes()";

}  // namespace emifuzz::oracles::sql
