#include "mutators/sql/types/sorts.h"

#include <algorithm>
#include <span>

#include "mutators/sql/syntax/build.h"
#include "mutators/sql/types/type_system.h"

namespace emifuzz::mutators::sql {
namespace {

using SortOf = std::function<Sort(const Node&)>;

// CHAR is left out for its padding, and REAL for its 32 bits.
constexpr auto kTypes = std::to_array<NamesOfSort>({
    {Sort::integer, " INT INTEGER BIGINT SMALLINT INT2 INT4 INT8 "},
    {Sort::decimal, " DECIMAL NUMERIC "},
    {Sort::real, " FLOAT8 DOUBLE PRECISION "},
    {Sort::text, " TEXT VARCHAR "},
    {Sort::date, " DATE TIMESTAMP "},
    {Sort::boolean, " BOOLEAN BOOL "},
});

/// `any` stands for the sort that the arguments have in common.
constexpr auto kResults = std::to_array<NamesOfSort>({
    {Sort::any,
     " coalesce nullif ifnull greatest least abs mod gcd divide xor min max bool_and bool_or bit_and bit_or "
     "bit_xor lag lead first_value last_value nth_value "},
    {Sort::integer,
     " count rank dense_rank row_number ntile length char_length strpos ascii year month day "
     "dayofweek "},
    {Sort::decimal, " sum "},
    {Sort::real, " avg percent_rank cume_dist ceil floor round trunc sign date_part "},
    {Sort::text,
     " lower upper trim ltrim rtrim substr substring replace reverse repeat concat concat_ws string_agg "},
    {Sort::date, " date_trunc last_day "},
    {Sort::boolean, " starts_with contains suffix regexp_full_match "},
});

Sort looked_up(std::span<const NamesOfSort> table, std::string_view name, Sort otherwise) {
  const std::string word = " " + std::string(name) + " ";
  const auto found =
      std::ranges::find_if(table, [&](const NamesOfSort& row) { return mentions(row.names, word); });
  return found == table.end() ? otherwise : found->sort;
}

Sort of_literal(const Node& node) {
  if (is_string_literal(node)) return Sort::text;
  if (is_truth_literal(node)) return Sort::boolean;
  if (is_null_literal(node) || node.text == "ALL") return Sort::any;
  if (node.text.find_first_not_of("-0123456789") == std::string::npos) return Sort::integer;
  return node.text.find_first_not_of("-.0123456789") == std::string::npos ? Sort::decimal : Sort::other;
}

class Combiner {
 public:
  Combiner(const TypeSystem& types, const SortOf& sort_of) : types_(types), sort_of_(sort_of) {}

  [[nodiscard]] Sort of(const Node& node) const {
    switch (node.kind) {
      case Kind::literal: return of_literal(node);
      case Kind::unary: return node.text == "NOT" ? truth_if(is_condition(node[0])) : of_sign(node);
      case Kind::binary: return of_binary(node);
      case Kind::postfix: return truth_if(sort_of_(node[0]) != Sort::other);
      case Kind::like: return truth_if(common_sort(common(operands_in(node)), Sort::text) == Sort::text);
      case Kind::between:
      case Kind::in_list: return truth_if(compare_alike(operands_in(node)));
      case Kind::in_query:
      case Kind::exists: return Sort::boolean;
      case Kind::case_of: return of_case(node);
      case Kind::cast: return of_cast(node);
      case Kind::call: return of_call(node);
      case Kind::row:
      case Kind::parameter: return Sort::any;
      default: return Sort::other;
    }
  }

 private:
  using Nodes = std::vector<const Node*>;

  static Sort truth_if(bool is_well_typed) { return is_well_typed ? Sort::boolean : Sort::other; }

  static Nodes operands_in(const Node& node) {
    Nodes operands;
    for (const Node& kid : node.kids) {
      if (kid.is_expression()) operands.push_back(&kid);
      if (!kid.is(Kind::list)) continue;
      for (const Node& item : kid.kids)
        if (item.is_expression()) operands.push_back(&item);
    }
    return operands;
  }

  [[nodiscard]] bool is_condition(const Node& node) const {
    return common_sort(sort_of_(node), Sort::boolean) == Sort::boolean;
  }

  /// A string beside a date is read as one.
  [[nodiscard]] Sort common(const Nodes& nodes) const {
    Sort sort = Sort::any;
    for (const Node* node : nodes)
      if (!is_string_literal(*node)) sort = common_sort(sort, sort_of_(*node));
    const bool has_string =
        std::ranges::any_of(nodes, [](const Node* node) { return is_string_literal(*node); });
    return has_string && sort != Sort::date ? common_sort(sort, Sort::text) : sort;
  }

  /// Says whether comparing the nodes in their common sort is the same as comparing the first with each other
  /// one. A real among them would round large integers.
  [[nodiscard]] bool compare_alike(const Nodes& nodes) const {
    if (nodes.front()->is(Kind::row)) {
      return std::ranges::all_of(nodes, [&](const Node* row) { return rows_fit(*nodes.front(), *row); });
    }
    const Sort sort = common(nodes);
    // Likewise, one timestamp among dates decides how every string is read.
    const auto strings =
        std::ranges::count_if(nodes, [](const Node* node) { return is_string_literal(*node); });
    if (sort == Sort::date && strings > 0 && std::ssize(nodes) - strings > 1) return false;
    return sort != Sort::other &&
           (sort != Sort::real || nodes.size() == 2 || sort_of_(*nodes.front()) == Sort::real);
  }

  [[nodiscard]] bool rows_fit(const Node& left, const Node& right) const {
    return right.is(Kind::subquery) ||
           std::ranges::equal(left.kids, right.kids, [&](const Node& first, const Node& second) {
             return compare_alike({&first, &second});
           });
  }

  [[nodiscard]] Sort of_sign(const Node& node) const {
    const Sort sort = sort_of_(node[0]);
    // How tightly ~ binds differs between languages.
    return is_number(sort) && node.text != "~" ? sort : Sort::other;
  }

  [[nodiscard]] Sort of_binary(const Node& node) const {
    if (node.text == "AND" || node.text == "OR")
      return truth_if(is_condition(node[0]) && is_condition(node[1]));
    if (is_comparison_operator(node.text)) return truth_if(compare_alike({&node[0], &node[1]}));
    const Sort left = sort_of_(node[0]);
    const Sort right = sort_of_(node[1]);
    const Sort sort = common_sort(left, right);
    if (node.text == "||") return sort == Sort::text ? Sort::text : Sort::other;
    if (sort == Sort::date && node.text == "-") return Sort::integer;
    if (left == Sort::date && right == Sort::integer && (node.text == "+" || node.text == "-"))
      return Sort::date;
    const bool is_arithmetic = mentions(" + - * / % & | << >> ", " " + node.text + " ");
    return is_number(sort) && is_arithmetic ? sort : Sort::other;
  }

  [[nodiscard]] Sort of_case(const Node& node) const {
    Nodes tested = {&node[slot::kOperand]};
    Nodes results;
    for (const Node& branch : node[slot::kBranches].kids) {
      if (!node[slot::kOperand].present() && !is_condition(branch[0])) return Sort::other;
      tested.push_back(&branch[0]);
      results.push_back(&branch[1]);
    }
    if (node[slot::kOperand].present() && !compare_alike(tested)) return Sort::other;
    if (node[slot::kElse].present()) results.push_back(&node[slot::kElse]);
    return common(results);
  }

  [[nodiscard]] Sort of_cast(const Node& node) const {
    const Sort from = sort_of_(node[0]);
    const Sort to = sort_named(node.text, types_);
    return from == Sort::other || (to == Sort::text && !has_one_spelling(from)) ? Sort::other : to;
  }

  [[nodiscard]] Sort of_call(const Node& node) const {
    Nodes arguments = operands_in(node[slot::kArguments]);
    // These take a distance, which has nothing to do with the value.
    const bool has_distance = node.text == "lag" || node.text == "lead" || node.text == "nth_value";
    if (has_distance && arguments.size() > 1) arguments.erase(arguments.begin() + 1);
    if (node[slot::kFilter].present() && !is_condition(node[slot::kFilter])) return Sort::other;
    const auto has_no_sort = [&](const Node* argument) { return sort_of_(*argument) == Sort::other; };
    if (node.text != "count" && std::ranges::any_of(arguments, has_no_sort)) return Sort::other;
    const Sort usual = looked_up(kResults, node.text, role_of(node) == Role::math ? Sort::real : Sort::other);
    const Sort result = looked_up(types_.own_functions, node.text, usual);
    if (result == Sort::any) return common(arguments);
    const auto is_unspellable = [&](const Node* argument) { return !has_one_spelling(sort_of_(*argument)); };
    if (result == Sort::text && std::ranges::any_of(arguments, is_unspellable)) return Sort::other;
    return node.text == "sum" ? common_sort(common(arguments), result) : result;
  }

  const TypeSystem& types_;
  const SortOf& sort_of_;
};

}  // namespace

Sort sort_named(std::string_view declared_type, const TypeSystem& types) {
  if (declared_type.ends_with(']') || declared_type.ends_with("WITH TIME ZONE")) return Sort::other;
  std::string_view name = declared_type.substr(0, declared_type.find('('));
  if (name == "CHARACTER VARYING") name = "VARCHAR";
  if (name == "TIMESTAMP WITHOUT TIME ZONE") name = "TIMESTAMP";
  return looked_up(types.own_types, name, looked_up(kTypes, name, Sort::other));
}

bool is_deterministic(const Node& call, const TypeSystem& types) {
  return role_of(call) || looked_up(types.own_functions, call.text, Sort::other) != Sort::other;
}

std::string_view type_name_of(Sort sort) {
  switch (sort) {
    case Sort::decimal: return "DECIMAL(8,2)";
    case Sort::real: return "FLOAT8";
    case Sort::text: return "TEXT";
    case Sort::date: return "DATE";
    case Sort::boolean: return "BOOLEAN";
    default: return "INT";
  }
}

Sort common_sort(Sort left, Sort right) {
  const bool fit =
      left == right || left == Sort::any || right == Sort::any || (is_number(left) && is_number(right));
  return fit ? std::max(left, right) : Sort::other;
}

Sort combine_sorts(const Node& expression, const TypeSystem& types, const SortOf& sort_of_operand) {
  return Combiner(types, sort_of_operand).of(expression);
}

}  // namespace emifuzz::mutators::sql
