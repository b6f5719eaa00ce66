#pragma once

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
namespace slot = m::slot;

/// Two sides to run on one database, and what must hold between them. A side is the rows of all its
/// statements.
struct Experiment {
  Expectation expect = Expectation::equal;
  std::vector<std::string> source;
  std::vector<std::string> follow_up;
  /// Runs between the sides.
  std::vector<std::string> preparation;
  /// Takes back a preparation that a rollback would not, as it changes a setting.
  std::vector<std::string> undo;
  /// Run before the source, and are taken back by `undo` too.
  std::vector<std::string> settings;
  double tolerance = 0;

  bool operator==(const Experiment&) const = default;
};

/// One use of a relation, as plain data. Deriving an experiment from it involves no chance.
struct Step {
  std::string relation;
  /// The id of a node of the query.
  int site = 1;
  std::size_t variant = 0;
  /// Expressions that the relation brings in. It must be sound for any, as the reducer changes them.
  std::vector<Node> arguments;
};

std::string to_text(const Step& step);
std::optional<Step> parse_step(std::string_view text);

/// A source query with all that is known of it.
struct Subject {
  const Node& query;
  const std::string& sql;
  const m::Analysis& analysis;
  const m::Catalog& catalog;
  const m::Dialect& dialect;
  /// Asks the database for a fact; empty if the query fails.
  std::function<std::optional<Rows>(const std::string&)> ask;
  /// The arguments of a step of the configuration relation, if the check runs under a pair of rows.
  std::span<const Node> configuration;
  /// If set, keeps what `remembered` has worked out for as long as the catalog stands.
  std::map<std::string_view, std::vector<std::string>>* memory = nullptr;

  /// Statements that follow from the catalog alone, and are costly to work out for each query.
  [[nodiscard]] std::vector<std::string> remembered(
      std::string_view key, const std::function<std::vector<std::string>()>& derive) const;

  [[nodiscard]] const m::Language& language() const { return catalog.language(); }
  [[nodiscard]] bool has_sorts() const { return language().types.model == m::TypeModel::sorts; }
  [[nodiscard]] const m::Site& at(const Node& node) const { return analysis.at(node); }
  /// Whether `site` is the whole query's only core, has a FROM, and is under no LIMIT.
  [[nodiscard]] bool is_main_core(const Node& site) const;
  /// The same, and each of its rows comes from one row of its FROM.
  [[nodiscard]] bool is_plain_core(const Node& site) const;

  /// Whether neither the database nor the query uses a name, so that a relation may.
  [[nodiscard]] bool is_free(std::string_view name) const;
  /// Returns a tree as the engine takes it. A relation builds trees, and leaves their spelling to this.
  [[nodiscard]] std::string spell(const Node& statement) const;
  [[nodiscard]] std::string quoted(std::string_view name) const;
  /// Returns the SQL of the query with one node replaced.
  [[nodiscard]] std::string with(const Node& site, const Node& replacement) const;
  /// The SQL of the query without INDEXED BY, which a twin has no index for.
  [[nodiscard]] std::string without_index_hints() const;
  /// The SQL of another query under the same WITH.
  [[nodiscard]] std::string instead(Node body) const;
  /// The experiment that `follow_up` gives the same rows as the query.
  [[nodiscard]] Experiment equals(std::string follow_up, std::vector<std::string> preparation = {}) const;
  [[nodiscard]] std::optional<Experiment> equals_with(const Node& site,
                                                      const std::optional<Node>& replacement) const;
  /// `body` as a CTE called `name`, with columns c0, c1, ... as many as the query has.
  [[nodiscard]] Node as_cte(std::string_view name, Node body) const;
};

struct Relation {
  RelationInfo info;
  /// How often a campaign tries it, against the others.
  int weight = 1;
  std::size_t variants = 1;
  /// Whether a node may be the site. It is asked of every node, so it is a quick test; `derive` may still
  /// decline.
  bool (*applies)(const Subject&, const Node& site) = nullptr;
  /// Makes the step's arguments. Null if it takes none.
  std::vector<Node> (*invent)(const Subject&, const Node& site, m::Generator&) = nullptr;
  std::optional<Experiment> (*derive)(const Subject&, const Node& site, const Step&) = nullptr;
  /// Its site is the whole query, and its preparation is costly but the same for every query. A campaign then
  /// uses one variant for a whole case.
  bool shares_preparation = false;
  /// Its sides agree only on the rows for which they were derived.
  bool rests_on_rows = false;
  /// The relation exists only for the languages that have this capability.
  std::optional<m::Capability> needs;

  [[nodiscard]] bool suits(const m::Language& language) const { return !needs || language.has(*needs); }
  /// Calls `derive`, unless the subject's language lacks what the relation needs.
  [[nodiscard]] std::optional<Experiment> experiment_at(const Subject& subject, const Node& site,
                                                        const Step& step) const;
};

/// The table of relations.
const std::vector<Relation>& relations();
const Relation* relation_named(std::string_view name);

/// Declines if the step does not fit the query.
std::optional<Experiment> derive(const Subject& subject, const Step& step);

/// The two relations that are about the engine and the database rather than about a query.
inline constexpr std::string_view kRuns = "runs";
inline constexpr std::string_view kIntegrity = "integrity";
Experiment integrity_experiment();

inline constexpr std::string_view kTwin = "twin";
/// The relations that the reducer prefers, as they change nothing but the plan; the plainest first. One bug
/// is caught by a dozen relations, and should end as one report.
inline constexpr std::array<std::string_view, 7> kCanonical = {
    kRuns, "opaque-filter", "optimizations-off", "not-indexed", "through-subquery", "per-row", kTwin};

/// Counts the rows of the change just before it, so it is determinate although it calls `changes`.
inline constexpr std::string_view kChangedRows = "SELECT changes()";

}  // namespace emifuzz::oracles::sql
