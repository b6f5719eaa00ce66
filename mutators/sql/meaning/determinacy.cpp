#include "mutators/sql/meaning/determinacy.h"

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "mutators/sql/meaning/functions.h"
#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/printer.h"
#include "mutators/sql/transform/predicates.h"

namespace emifuzz::mutators::sql {
namespace {

using Demand = Obligation::Demand;

constexpr std::string_view kTies = "values that differ compare equal";
constexpr std::string_view kOrder = "the order does not decide which rows are taken";
constexpr std::string_view kBare = "a bare column differs within a group";
constexpr std::string_view kRounding = "a sum may round";
constexpr std::string_view kCollecting = "an aggregate depends on the order of its rows";
constexpr std::string_view kPeers = "a window depends on the order of peers";
constexpr std::string_view kMean = "the last bit of an average depends on the plan";
constexpr std::string_view kPlaces = "the type in which decimals meet drops some of their places";
constexpr std::string_view kZero = "a result shows the sign of a zero, which storing or sorting it may drop";
constexpr std::string_view kPresent = "a value that stands for the current time may be read as a date";

struct Term {
  Node expression;
  Collation collation;
};

std::vector<Term> joined(std::vector<Term> first, const std::vector<Term>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool takes_every_row(const Node& select) {
  const Node& limit = select[slot::kLimit];
  const Node& offset = select[slot::kOffset];
  return !limit.present() || ((limit.is(Kind::literal, "-1") || limit.is(Kind::literal, "ALL")) &&
                              (!offset.present() || offset.is(Kind::literal, "0")));
}

class Collector {
 public:
  Collector(const Analysis& analysis, std::vector<Obligation>& out) : analysis_(analysis), out_(out) {}

  void collect(bool ordered) {
    for (const Site& site : analysis_.sites()) {
      const Node& node = *site.node;
      // A term of ORDER BY that repeats a result column is not analysed, and needs nothing of its own.
      if (node.is(Kind::select) && !site.outputs.empty()) of_select(node, ordered && site.parent == nullptr);
      if (node.is(Kind::core) && site.scope != nullptr) of_core(node);
      if (!node.is_expression() || site.scope == nullptr) continue;
      const std::size_t before = out_.size();
      if (node.is(Kind::call)) of_call(node);
      if (node.is(Kind::in_list) || node.is(Kind::between) || node.is(Kind::case_of)) of_compared(node);
      if (const Node* operand = operand_whose_zero_shows(node)) of_zero(*operand);
      for (Obligation& added : std::span(out_).subspan(before)) added.culprit = node.text;
    }
    of_clock();
  }

 private:
  [[nodiscard]] const Site& at(const Node& node) const { return analysis_.at(node); }

  [[nodiscard]] bool has_one_row_at_most(const Node& body) const {
    if (body.is(Kind::values)) return body.kids.size() == 1;
    return body.is(Kind::core) &&
           (!body[slot::kFrom].present() || (at(body).aggregates && !body[slot::kGroupBy].present()));
  }

  [[nodiscard]] Term term(const Node& expression) const {
    return {expression, at(expression).type.effective_collation()};
  }

  /// Returns a term of GROUP BY or ORDER BY, with a number or an alias spelled out.
  [[nodiscard]] Term resolved(const Node& expression, const Node& body, bool alias_first) const {
    const auto place = analysis_.output_named(expression, body, alias_first);
    if (!place) return term(expression);
    const Output& output = at(body).outputs[*place];
    return {output.spelled(), expression.is(Kind::collate) ? collation_named(expression.text)
                                                           : output.type.effective_collation()};
  }

  [[nodiscard]] std::vector<Term> group_terms(const Node& core) const {
    std::vector<Term> terms;
    for (const Node& key : core[slot::kGroupBy].kids) terms.push_back(resolved(key, core, false));
    return terms;
  }

  [[nodiscard]] std::vector<Term> terms(const Node& items) const {
    std::vector<Term> all;
    for (const Node& item : items.kids) all.push_back(term(item.is(Kind::ordering) ? item[0] : item));
    return all;
  }

  /// Drops the conditions that read an outer row, as a probe has none. More rows only make a demand harder.
  [[nodiscard]] Node uncorrelated(const Node& condition, const Node& core) const {
    if (condition.is(Kind::binary, "AND"))
      return binary(uncorrelated(condition[0], core), "AND", uncorrelated(condition[1], core));
    const bool reads_outer = any_node(condition, [&](const Node& node) {
      return at(node).binding.source != nullptr && at(node).binding.source->is_outside(core);
    });
    return reads_outer ? integer(1) : condition;
  }

  /// Returns the rows of an arm, before DISTINCT.
  [[nodiscard]] Node rows_of(const Node& arm) const {
    Node rows = arm;
    if (!arm.is(Kind::core)) return rows;
    rows.text.clear();
    // With other rows, aggregates and windows would have other values.
    if (!at(arm).aggregates && !at(arm).windows) rows[slot::kWhere] = uncorrelated(arm[slot::kWhere], arm);
    return rows;
  }

  /// Spells a probe under the CTEs that `place` can see. A name that only an outer row or an alias provides
  /// makes the probe fail, which leaves its obligation unmet.
  [[nodiscard]] std::string probe_at(const Node& place, Node body) const {
    return spelled(under_ctes(place, std::move(body)));
  }

  /// Adds an obligation whose keys are among the `width` columns of `rows`.
  void demand_of_keys(Obligation obligation, const Node& place, Node rows, std::size_t width) {
    if (analysis_.language().types.model == TypeModel::affinities) {
      obligation.probe = probe_at(place, std::move(rows));
      out_.push_back(std::move(obligation));
      return;
    }
    // With sorts, the engine says which keys are equal, such as 1 day and 24 hours. The text of each value
    // shows what a client's value drops, such as the scale of a decimal.
    std::vector<Node> results = {make(Kind::star)};
    for (std::size_t each = 0; each < width; ++each) results.push_back(make(Kind::cast, "TEXT", nth(each)));
    if (!obligation.keys.empty()) {
      Node order = list_of();
      for (const Obligation::Key& key : obligation.keys)
        order.kids.push_back(make(Kind::ordering, "", nth(key.column)));
      results.emplace_back(call("dense_rank"))[slot::kOver] =
          make(Kind::window, "", Node(), std::move(order));
      obligation.keys = {{2 * width, Collation::binary}};
    }
    obligation.probe = spelled(from_numbered(std::move(results), under_ctes(place, std::move(rows)), width));
    out_.push_back(std::move(obligation));
  }

  [[nodiscard]] static Node nth(std::size_t place) { return column("", "c" + std::to_string(place)); }

  /// Selects from a query whose columns go by the names of `nth`.
  [[nodiscard]] static Node from_numbered(std::vector<Node> results, Node rows, std::size_t width) {
    Node names = list_of();
    while (names.kids.size() < width) names.kids.push_back(make(Kind::name, nth(names.kids.size()).text));
    return make(Kind::select, "",
                make(Kind::with, "", make(Kind::cte, "probed", std::move(names), std::move(rows))),
                core(std::move(results), table("probed")));
  }

  [[nodiscard]] Node under_ctes(const Node& place, Node body) const {
    Node probe = query(std::move(body));
    std::vector<Node> ctes;
    for (const Node* above = &place; above != nullptr; above = at(*above).parent) {
      if (above->is(Kind::select))
        ctes.insert(ctes.begin(), (*above)[slot::kWith].kids.begin(), (*above)[slot::kWith].kids.end());
    }
    if (!ctes.empty()) probe[slot::kWith] = make_from(Kind::with, "RECURSIVE", std::move(ctes));
    return probe;
  }

  [[nodiscard]] std::string spelled(const Node& probe) const {
    // An engine that reads an unknown name in quotes as a string would not fail.
    Syntax syntax = analysis_.language().syntax;
    const char quote = syntax.strict_name_quote;
    if (quote != 0) syntax.name_quotes = {&quote, 1};
    return spell(probe, syntax);
  }

  [[nodiscard]] std::vector<Obligation::Key> every_output(const Node& body) const {
    std::vector<Obligation::Key> keys;
    for (const Output& output : at(body).outputs)
      keys.push_back({keys.size(), output.type.effective_collation()});
    return keys;
  }

  /// Adds a demand on the rows that enter a core's aggregates or, with `for_window`, its window functions.
  void demand_of_input(const Node& core, bool for_window, Demand demand, std::string_view unmet,
                       const std::vector<Term>& keys, std::vector<Node> others = {}) {
    Obligation obligation{demand, unmet};
    if (others.empty()) others.push_back(integer(0));
    for (const Term& key : keys) {
      obligation.keys.push_back({others.size(), key.collation});
      others.push_back(key.expression);
    }
    const std::size_t width = others.size();
    Node rows = sql::core(std::move(others), core[slot::kFrom], uncorrelated(core[slot::kWhere], core));
    if (for_window && at(core).aggregates) {
      rows[slot::kWhere] = core[slot::kWhere];
      rows[slot::kGroupBy] = list_of();
      for (Term& group : group_terms(core)) {
        if (group.collation == Collation::unknown) {
          out_.push_back({demand, unmet});
          return;
        }
        // As text, a constant cannot be taken for the number of a column.
        if (is_integer_literal(group.expression)) group.expression = string_literal("");
        rows[slot::kGroupBy].kids.push_back(
            make(Kind::collate, name_of(group.collation), std::move(group.expression)));
      }
      rows[slot::kHaving] = core[slot::kHaving];
    }
    if (demand == Demand::keys_decide || demand == Demand::keys_unique)
      return demand_of_keys(std::move(obligation), core, std::move(rows), width);
    obligation.probe = probe_at(core, std::move(rows));
    out_.push_back(std::move(obligation));
  }

  void of_select(const Node& select, bool ordered) {
    const Node& body = select[slot::kBody];
    const Node* parent = at(select).parent;
    const auto removes_repeats = [](const Node* link) {
      while (link->is(Kind::compound, "UNION ALL")) link = &(*link)[0];
      return link->is(Kind::compound);
    };
    if (removes_repeats(&body)) {
      Node all;
      for (const Node* arm : arms_of(body))
        all = chained(Kind::compound, std::move(all), "UNION ALL", rows_of(*arm));
      demand_of_keys({Demand::keys_decide, kTies, "", every_output(body), body.text}, select, std::move(all),
                     at(body).outputs.size());
    }
    of_arms(select);
    const bool picks_rows =
        ordered || !takes_every_row(select) || (parent != nullptr && parent->is(Kind::subquery));
    if (picks_rows && !has_one_row_at_most(body)) of_order(select);
  }

  void of_order(const Node& select) {
    const Node& body = select[slot::kBody];
    Obligation obligation{Demand::keys_decide, kOrder};
    Node rows = rows_of(body);
    std::size_t width = at(body).outputs.size();
    bool probeable = !is_recursive(select);
    for (const Node& ordering : select[slot::kOrderBy].kids) {
      Term key = resolved(ordering[0], body, true);
      const auto place = analysis_.output_named(ordering[0], body, true);
      obligation.keys.push_back({place ? *place : width++, key.collation});
      // After DISTINCT, a key that is no result column comes from any of the merged rows.
      probeable &= place || body.is(Kind::core, "");
      if (!place && probeable) rows[slot::kResults].kids.push_back(result(std::move(key.expression)));
    }
    obligation.culprit = !takes_every_row(select)       ? "LIMIT"
                         : at(select).parent != nullptr ? excerpt(print(select, kNotation))
                                                        : "ORDER BY";
    if (!probeable) {
      out_.push_back(std::move(obligation));
      return;
    }
    for (Term& key : correlation_keys(body)) {
      obligation.keys.push_back({width++, key.collation});
      rows[slot::kResults].kids.push_back(result(std::move(key.expression)));
    }
    demand_of_keys(std::move(obligation), select, std::move(rows), width);
  }

  /// Returns the columns that WHERE equates with those of an outer row. Rows that differ in them never meet.
  [[nodiscard]] std::vector<Term> correlation_keys(const Node& body) const {
    std::vector<Term> keys;
    if (!body.is(Kind::core) || at(body).aggregates || at(body).windows) return keys;
    for (const Node* condition : conjuncts_of(body[slot::kWhere])) {
      if (!condition->is(Kind::binary, "=") || !(*condition)[0].is(Kind::column) ||
          !(*condition)[1].is(Kind::column))
        continue;
      const Site& left = at((*condition)[0]);
      const Site& right = at((*condition)[1]);
      if (left.binding.source == nullptr || right.binding.source == nullptr ||
          (left.binding.source->owner == &body) == (right.binding.source->owner == &body))
        continue;
      const bool is_left = left.binding.source->owner == &body;
      const Type& own = (is_left ? left : right).type;
      const Type& outer = (is_left ? right : left).type;
      // A conversion could make different values equal. Numbers are never converted for their affinity.
      const bool is_numeric = own.affinity >= Affinity::numeric;
      if (own.known() && outer.known() && own.sort == outer.sort &&
          (is_numeric || own.affinity == outer.affinity))
        keys.push_back({*(is_left ? left : right).node, comparison_collation(left.type, right.type)});
    }
    return keys;
  }

  [[nodiscard]] bool is_recursive(const Node& select) const {
    const Node* cte = at(select).parent;
    return cte != nullptr && cte->is(Kind::cte) && any_node(select, [&](const Node& node) {
             return node.is(Kind::table) && same_name(node.text, cte->text);
           });
  }

  void of_core(const Node& core) {
    if (core.text == "DISTINCT" && !has_one_row_at_most(core)) {
      demand_of_keys({Demand::keys_decide, kTies, "", every_output(core), core.text}, core, rows_of(core),
                     at(core).outputs.size());
    }
    if (!at(core).aggregates) return;
    const std::vector<Output>& outputs = at(core).outputs;
    if (!std::ranges::all_of(outputs, [](const Output& output) { return output.spellable; }))
      out_.push_back({Demand::keys_decide, kBare});
    const std::vector<Term> groups = group_terms(core);
    std::vector<Node> bare;
    for (const Output& output : at(core).outputs) {
      if (output.expression == nullptr) bare.push_back(output.spelled());
    }
    for (const auto place : {slot::kResults, slot::kHaving, slot::kWindows})
      find_bare(core[place], core, groups, bare);
    if (const Node& select = *at(core).parent; select.is(Kind::select))
      find_bare(select[slot::kOrderBy], core, groups, bare);
    const std::string_view unmet = bare.empty() ? kTies : kBare;
    const std::string culprit = bare.empty() ? "GROUP BY" : bare.front().text;
    if (!groups.empty()) {
      demand_of_input(core, false, Demand::keys_decide, unmet, groups, std::move(bare));
      out_.back().culprit = culprit;
    } else if (!bare.empty()) {
      // Even over no rows at all, a bare column is NULL in one plan and a constant in another.
      out_.push_back({Demand::keys_decide, kBare, "", {}, culprit});
    }
  }

  void find_bare(const Node& node, const Node& core, const std::vector<Term>& groups,
                 std::vector<Node>& bare) const {
    if (std::ranges::any_of(groups, [&](const Term& group) { return group.expression == node; })) return;
    if (is_aggregate_call(node) && core_of(node) == &core) return;
    const Binding& binding = at(node).binding;
    if (node.is(Kind::column) && binding.source != nullptr && binding.source->owner == &core)
      bare.push_back(node);
    for (const Node& kid : node.kids) find_bare(kid, core, groups, bare);
  }

  /// Returns the core that evaluates an expression, also one of its ORDER BY, or null in VALUES and LIMIT.
  [[nodiscard]] const Node* core_of(const Node& expression) const {
    const Node* above = &expression;
    while (!above->is(Kind::core) && !above->is(Kind::select)) above = at(*above).parent;
    if (above->is(Kind::select)) above = &(*above)[slot::kBody];
    return above->is(Kind::core) ? above : nullptr;
  }

  void of_call(const Node& call) {
    const Role role = role_of(call).value_or(Role::scalar);
    if (role < Role::counting) return;
    const Node* core = core_of(call);
    if (core == nullptr) {
      out_.push_back({Demand::keys_decide, kCollecting});
      return;
    }
    const bool windowed = is_window_call(call);
    if (windowed && has_one_row_at_most(*core)) return;
    const std::vector<Node>& arguments = call[slot::kArguments].kids;
    const std::vector<Term> groups = windowed ? std::vector<Term>() : group_terms(*core);
    if (!arguments.empty() &&
        (role == Role::extreme || (role != Role::counting && call.label == "DISTINCT"))) {
      demand_of_input(*core, windowed, Demand::keys_decide, kTies, joined(groups, {term(arguments[0])}));
    }
    if (!arguments.empty() && role == Role::summing) of_sum(call, *core);
    if (windowed) {
      of_window(call, role, *core);
    } else if (role == Role::collecting) {
      std::vector<Term> keys = joined(groups, terms(call[slot::kArgumentOrder]));
      if (call.label == "DISTINCT" && call[slot::kArgumentOrder].present() &&
          call[slot::kArgumentOrder][0][0] != arguments[0])
        keys = groups;
      demand_of_input(*core, false, Demand::keys_decide, kCollecting, keys, arguments);
    }
  }

  void of_sum(const Node& call, const Node& core) {
    const Node& argument = call[slot::kArguments][0];
    const Sort sort = at(argument).type.sort;
    const auto demand = [&](Demand what, std::string_view unmet) {
      demand_of_input(core, is_window_call(call), what, unmet, {}, {make(Kind::cast, "FLOAT8", argument)});
    };
    if (sort != Sort::integer && sort != Sort::decimal) return demand(Demand::exact_sum, kRounding);
    if (call.text != "avg" || !analysis_.language().has(Capability::rounded_averages)) return;
    if (sort == Sort::integer) return demand(Demand::exact_mean, kMean);
    // The sum is divided by a power of ten and by the count, at once or in turn.
    out_.push_back({Demand::exact_mean, kMean});
  }

  /// Demands that the first query's one column has as many decimal places as that of each other one.
  void demand_places(std::vector<Node> queries) {
    for (Node& each : queries) {
      each[slot::kLimit] = integer(0);
      each = call(analysis_.language().types.type_function, make(Kind::subquery, "", std::move(each)));
    }
    out_.push_back({Demand::keeps_places, kPlaces, spelled(query(core(std::move(queries))))});
  }

  /// The engine finds the type of three arms two at a time, so their order may decide what is rounded.
  void of_arms(const Node& select) {
    const std::vector<const Node*> arms = arms_of(select[slot::kBody]);
    if (arms.size() < 3 || !analysis_.language().has(Capability::bounded_decimals)) return;
    const std::vector<Output>& outputs = at(select).outputs;
    for (std::size_t place = 0; place < outputs.size(); ++place) {
      if (outputs[place].type.sort != Sort::decimal) continue;
      const auto column_of = [&](const Node& body) {
        return from_numbered({nth(place)}, under_ctes(select, body), outputs.size());
      };
      std::vector<Node> queries = {column_of(select[slot::kBody])};
      for (const Node* arm : arms) queries.push_back(column_of(*arm));
      demand_places(std::move(queries));
      out_.back().culprit = select[slot::kBody].text;
    }
  }

  /// IN, BETWEEN and CASE bring all that they compare to one type, which two of those alone may not have.
  void of_compared(const Node& node) {
    if (!analysis_.language().has(Capability::bounded_decimals) || !node[0].present()) return;
    std::vector<Node> operands = node.is(Kind::between) ? node.kids : std::vector{node[0]};
    if (!node.is(Kind::between))
      for (const Node& item : node[1].kids) operands.push_back(item.is(Kind::when) ? item[0] : item);
    const auto is_decimal = [&](const Node& operand) { return at(operand).type.sort == Sort::decimal; };
    const auto is_real = [&](const Node& operand) { return at(operand).type.sort == Sort::real; };
    if (std::ranges::none_of(operands, is_decimal) || std::ranges::any_of(operands, is_real)) return;
    operands.insert(operands.begin(), make(Kind::call, "coalesce", list(operands)));
    const Node* owner = core_of(node);
    for (Node& operand : operands)
      operand =
          under_ctes(node, core({std::move(operand)}, owner != nullptr ? (*owner)[slot::kFrom] : Node()));
    demand_places(std::move(operands));
  }

  /// Dividing by a real zero, or raising it to a negative power, gives an infinity with its sign.
  [[nodiscard]] const Node* operand_whose_zero_shows(const Node& node) const {
    if (node.is(Kind::binary, "/") && analysis_.language().has(Capability::infinite_quotients))
      return at(node[1]).type.sort == Sort::real ? &node[1] : nullptr;
    if ((!node.is(Kind::call, "pow") && !node.is(Kind::call, "power")) ||
        node[slot::kArguments].kids.size() != 2)
      return nullptr;
    const Node& exponent = node[slot::kArguments][1];
    return exponent.is(Kind::literal) && !mentions(exponent.text, "-") ? nullptr : &node[slot::kArguments][0];
  }

  void of_zero(const Node& operand) {
    if (operand.is(Kind::literal)) return;
    const Node* owner = core_of(operand);
    if (owner != nullptr && (any_node(operand, is_aggregate_call) || any_node(operand, is_window_call)))
      return demand_of_input(*owner, true, Demand::no_real_zero, kZero, {}, {operand});
    // The operand may stand in a condition, and so meet the rows that fail it.
    Node from = owner != nullptr ? (*owner)[slot::kFrom] : Node();
    for (Node* join = &from; join->is(Kind::join); join = &(*join)[slot::kLeft]) {
      if (any_node((*join)[slot::kOn], [&](const Node& node) { return node.id == operand.id; }))
        (*join)[slot::kOn] = {};
    }
    out_.push_back({Demand::no_real_zero, kZero, probe_at(operand, core({operand}, std::move(from)))});
  }

  /// A date that is read from text may be 'now'. Any constant of the query, and any column of its tables, may
  /// hand that on.
  void of_clock() {
    bool reads_dates = false;
    std::vector<Node> constants;
    for (const Site& site : analysis_.sites()) {
      const Node& node = *site.node;
      const bool is_call = node.is(Kind::call) && role_of(node) == Role::date;
      const bool is_cast =
          node.is(Kind::cast) && site.type.sort == Sort::date && at(node[0]).type.sort == Sort::text;
      if (!is_call && !is_cast) continue;
      for (const Node& operand : is_call ? node[slot::kArguments].kids : node.kids) {
        const bool varies = contains(operand, Kind::column) || contains(operand, Kind::select);
        reads_dates |= varies;
        if (!varies && !operand.is(Kind::literal) && !any_node(operand, is_aggregate_call) &&
            !any_node(operand, is_window_call))
          constants.push_back(operand);
      }
    }
    if (!constants.empty()) demand_other_than_now(constants, {});
    if (!reads_dates) return;
    const auto is_now = [](const Node& node) {
      return node.is(Kind::literal) && same_name(node.text, "'now'");
    };
    const std::vector<const Table*>& reads = analysis_.footprint().reads;
    if (any_node(*analysis_.sites().front().node, is_now)) out_.push_back({Demand::no_rows, kPresent});
    for (const Table* read : std::set(reads.begin(), reads.end())) {
      std::vector<Node> columns;
      for (const Column* each : read->visible())
        if (!each->name.empty()) columns.push_back(column("", each->name));
      if (!columns.empty()) demand_other_than_now(columns, table(read->name));
    }
  }

  void demand_other_than_now(const std::vector<Node>& values, const Node& from) {
    const Node words = list_of(string_literal("now"), string_literal("subsec"), string_literal("subsecond"));
    Node any;
    for (const Node& value : values) {
      any = chained(
          Kind::binary, std::move(any), "OR",
          make(Kind::in_list, "IN", call("lower", call("trim", make(Kind::cast, "TEXT", value))), words));
    }
    out_.push_back(
        {Demand::no_rows, kPresent, spelled(query(core({integer(1)}, from, std::move(any)))), {}, from.text});
  }

  /// Returns the partition, order and frame of a window, with all that it inherits from named ones.
  [[nodiscard]] static std::array<const Node*, 3> parts_of(const Node& over, const Node& core) {
    std::array<const Node*, 3> parts{};
    const auto take = [&](const Node& window) {
      for (std::size_t place = 0; place < window.kids.size(); ++place) {
        if (parts.at(place) == nullptr || !parts.at(place)->present()) parts.at(place) = &window[place];
      }
      return std::string_view(window.text);
    };
    std::string_view base = take(over);
    const std::vector<Node>& named = core[slot::kWindows].kids;
    for (std::size_t place = named.size(); place-- > 0;) {
      if (same_name(named[place].text, base)) base = take(named[place][0]);
    }
    return parts;
  }

  void of_window(const Node& call, Role role, const Node& core) {
    const auto [partition, order, frame] = parts_of(call[slot::kOver], core);
    if (partition == nullptr) return;
    const bool whole_partition = frame->present() && (*frame)[0].text == "UNBOUNDED PRECEDING" &&
                                 (*frame)[1].text == "UNBOUNDED FOLLOWING";
    const bool counts_rows = frame->is(Kind::frame, "ROWS") && !whole_partition && role != Role::ranking;
    if (role == Role::positional || role == Role::collecting || counts_rows) {
      demand_of_input(core, true, Demand::keys_unique, kPeers, joined(terms(*partition), terms(*order)));
    }
    // A filter on a partition's key may run before the window does.
    if (partition->present()) demand_of_input(core, true, Demand::keys_decide, kTies, terms(*partition));
  }

  const Analysis& analysis_;
  std::vector<Obligation>& out_;
};

}  // namespace

std::vector<Obligation> obligations_of(const Node& query, const Catalog& catalog, bool ordered) {
  const Analysis analysis(query, catalog);
  if (const Hazard& hazard = analysis.footprint().hazard; !hazard.empty())
    return {{Demand::keys_decide, hazard.reason, "", {}, hazard.culprit}};
  std::vector<Obligation> obligations;
  Collector(analysis, obligations).collect(ordered);
  std::set<const Table*> seen;
  for (const Table* table : analysis.footprint().reads) {
    if (table->form != Table::Form::view || !seen.insert(table).second) continue;
    const Analysis view(table->definition[1], catalog, Analysis::Use::as_table);
    Collector(view, obligations).collect(false);
  }
  return obligations;
}

}  // namespace emifuzz::mutators::sql
