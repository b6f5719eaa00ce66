#include <algorithm>
#include <set>

#include "mutators/sql/determinacy/collector.h"

namespace emifuzz::mutators::sql {
namespace {

constexpr std::string_view kPlaces = "the type in which decimals meet drops some of their places";
constexpr std::string_view kZero = "a result shows the sign of a zero, which storing or sorting it may drop";
constexpr std::string_view kPresent = "a value that stands for the current time may be read as a date";

}  // namespace

/// Demands that the first query's one column has as many decimal places as that of each other one.
void Collector::demand_places(std::vector<Node> queries) {
  for (Node& each : queries) {
    each[slot::kLimit] = integer(0);
    each = call(analysis_.language().types.type_function, make(Kind::subquery, "", std::move(each)));
  }
  out_.push_back({Demand::keeps_places, kPlaces, spelled(query(core(std::move(queries))))});
}

/// The engine finds the type of three arms two at a time, so their order may decide what is rounded.
void Collector::of_arms(const Node& select) {
  const std::vector<const Node*> arms = arms_of(select[slot::kBody]);
  if (arms.size() < 3 || !has(Capability::bounded_decimals)) return;
  const std::vector<Output>& outputs = at(select).outputs;
  for (std::size_t place = 0; place < outputs.size(); ++place) {
    if (outputs[place].type.sort != Sort::decimal) continue;
    const auto column_of = [&](const Node& body) {
      return over_probed(core({nth(place)}, table("probed")), under_ctes(select, body), place + 1);
    };
    std::vector<Node> queries = {column_of(select[slot::kBody])};
    for (const Node* arm : arms) queries.push_back(column_of(*arm));
    demand_places(std::move(queries));
    out_.back().culprit = select[slot::kBody].text;
  }
}

/// IN, BETWEEN and CASE bring all that they compare to one type, which two of those alone may not have.
void Collector::of_compared(const Node& node) {
  if (!has(Capability::bounded_decimals) || !node[0].present()) return;
  std::vector<Node> operands = node.is(Kind::between) ? node.kids : std::vector{node[0]};
  if (!node.is(Kind::between))
    for (const Node& item : node[1].kids) operands.push_back(item.is(Kind::when) ? item[0] : item);
  const auto is_decimal = [&](const Node& operand) { return at(operand).type.sort == Sort::decimal; };
  const auto is_real = [&](const Node& operand) { return at(operand).type.sort == Sort::real; };
  if (std::ranges::none_of(operands, is_decimal) || std::ranges::any_of(operands, is_real)) return;
  operands.insert(operands.begin(), make(Kind::call, "coalesce", list(operands)));
  const Node* owner = core_of(node);
  for (Node& operand : operands)
    operand = under_ctes(node, core({std::move(operand)}, owner != nullptr ? (*owner)[slot::kFrom] : Node()));
  demand_places(std::move(operands));
}

/// Dividing by a real zero, or raising it to a negative power, gives an infinity with its sign.
const Node* Collector::operand_whose_zero_shows(const Node& node) const {
  if (node.is(Kind::binary, "/") && has(Capability::infinite_quotients))
    return at(node[1]).type.sort == Sort::real ? &node[1] : nullptr;
  if ((!node.is(Kind::call, "pow") && !node.is(Kind::call, "power")) ||
      node[slot::kArguments].kids.size() != 2)
    return nullptr;
  const Node& exponent = node[slot::kArguments][1];
  return exponent.is(Kind::literal) && !mentions(exponent.text, "-") ? nullptr : &node[slot::kArguments][0];
}

void Collector::of_zero(const Node& operand) {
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

void Collector::of_zero_dates() {
  const std::vector<const Table*>& reads = analysis_.footprint().reads;
  for (const Table* read : std::set(reads.begin(), reads.end())) {
    Node any;
    for (const Column& each : read->columns)
      if (each.type.sort == Sort::date)
        any = chained(Kind::binary, std::move(any), "OR",
                      make(Kind::like, "LIKE", make(Kind::cast, "TEXT", column("", each.name)),
                           string_literal("%-00%")));
    if (any.present() && read->form != Table::Form::view)
      out_.push_back({Demand::no_rows,
                      "a date with a zero for its month or day",
                      spelled(query(core({integer(1)}, table(read->name), std::move(any)))),
                      {},
                      read->name});
  }
}

/// A date that is read from text may be 'now'. Any constant of the query, and any column of its tables, may
/// hand that on.
void Collector::of_clock() {
  bool reads_dates = false;
  std::vector<Node> constants;
  for (const Site& site : analysis_.sites()) {
    const Node& node = *site.node;
    const bool is_call = node.is(Kind::call) && role_of(node) == Role::date;
    const bool is_cast = node.is(Kind::cast) &&
                         (site.type.sort == Sort::date ||
                          (site.type.sort == Sort::other && lower(node.text).starts_with("time"))) &&
                         at(node[0]).type.sort == Sort::text;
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

void Collector::demand_other_than_now(const std::vector<Node>& values, const Node& from) {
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

}  // namespace emifuzz::mutators::sql
