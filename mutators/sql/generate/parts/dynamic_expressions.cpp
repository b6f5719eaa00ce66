#include "mutators/sql/generate/generator.h"

namespace emifuzz::mutators::sql {
namespace {

/// Where types are dynamic, any operator takes any operand, and only affinity and collation must be tracked.
class DynamicExpressions final : public ExpressionGenerator {
 public:
  using ExpressionGenerator::ExpressionGenerator;

  Node value(Sort /*sort*/) override { return values_.any(random_); }

  Node truth_value() override {
    return literal(dialect_.has(OptionalSyntax::truth_literals) && percent(30)
                       ? one_of({"TRUE", "FALSE"})
                       : one_of({"0", "1", "1", "NULL"}));
  }

  Node operand_of(Sort sort, const Visible& visible, int depth) override {
    if (!visible.paths.empty() && percent(22)) return random_.pick(random_.pick(visible.paths).terms);
    if (depth > 0 && percent(if_subquery(policy_.scalar_subquery)))
      return make(Kind::subquery, "",
                  queries().subquery({.outer = &visible, .width = 1, .one_row = true}).tree);
    if (depth > 0 && percent(policy_.computed)) return maybe_collated(computed_of(sort, visible, depth));
    return maybe_collated(percent(5) ? value(sort) : any_column(visible));
  }

  Node computed_of(Sort /*sort*/, const Visible& visible, int depth) override {
    using Self = DynamicExpressions;
    return apply_one_of<Self>({{18, &Self::arithmetic},
                               {10, &Self::signed_operand},
                               {16, &Self::cast},
                               {10, &Self::case_of},
                               {14, &Self::null_handler},
                               {14, &Self::scalar_call},
                               {16, &Self::condition},
                               {policy_.library_functions, &Self::library_call}},
                              visible, depth - 1);
  }

  Node any_call(Role role, const Visible& visible, int depth) override {
    // A broken build may fail the probes of a whole class of aggregates.
    if (dialect_.functions(role).empty()) return call("count");
    return call_of(random_.pick(dialect_.functions(role)), visible, depth);
  }

  Node matching(const Type& type, const std::function<Node(Sort)>& draw, const Visible& visible) override {
    Node expression = draw(Sort::any);
    const auto fits = [&] {
      return interchangeable(visible.type_of(expression).as_column(), type.as_column());
    };
    for (int tries = 4; tries > 0 && !fits(); --tries) expression = draw(Sort::any);
    if (visible.type_of(expression).affinity != type.affinity) {
      expression = type.affinity == Affinity::none
                       ? make(Kind::unary, "+", std::move(expression))
                       : make(Kind::cast, type_name_of(type.affinity), std::move(expression));
    }
    if (!type.known() || fits()) return expression;
    return make(Kind::collate, name_of(type.collation), std::move(expression));
  }

  [[nodiscard]] Sort sort_of(const Node& /*expression*/, const Visible& /*visible*/) const override {
    return Sort::any;
  }

  [[nodiscard]] Type type_of(const Node& expression, const Visible& visible) const override {
    return visible.type_of(expression);
  }

 private:
  Node condition(const Visible& visible, int depth) { return predicates().predicate(visible, depth); }

  Node arithmetic(const Visible& visible, int depth) {
    Node left = operand(visible, depth);
    const std::string_view op = one_of({"+", "+", "-", "-", "*", "/", "%", "||", "||", "&", "|", "<<", ">>"});
    return binary(std::move(left), op, comparand(visible, depth));
  }

  Node signed_operand(const Visible& visible, int depth) {
    const std::string_view sign = one_of({"+", "+", "+", "-", "-", "~"});
    return make(Kind::unary, sign, operand(visible, depth));
  }

  Node cast(const Visible& visible, int depth) {
    const std::string_view type = one_of({"INT", "TEXT", "TEXT", "REAL", "REAL", "NUMERIC", "BLOB"});
    return make(Kind::cast, type, operand(visible, depth));
  }

  Node case_of(const Visible& visible, int depth) {
    const bool simple = percent(30);
    Node node = make(Kind::case_of, "", simple ? operand(visible, depth) : Node(), make(Kind::words));
    for (int count = percent(20) ? 2 : 1; count > 0; --count) {
      Node condition = simple ? comparand(visible, depth) : predicates().predicate(visible, depth);
      node[slot::kBranches].kids.push_back(
          make(Kind::when, "", std::move(condition), comparand(visible, depth)));
    }
    if (percent(60)) node[slot::kElse] = comparand(visible, depth);
    return node;
  }

  Node null_handler(const Visible& visible, int depth) {
    const std::string_view name = one_of({"coalesce", "coalesce", "ifnull", "nullif", "min", "max"});
    Node first = operand(visible, depth);
    return call(name, std::move(first), comparand(visible, depth));
  }

  Node scalar_call(const Visible& visible, int depth) {
    // These functions show the type and the exact bytes that a plan has given a value.
    if (percent(35)) {
      const std::string_view name = one_of({"typeof", "quote", "length", "lower", "upper"});
      return call(name, operand(visible, depth));
    }
    return any_call(Role::scalar, visible, depth);
  }

  Node library_call(const Visible& visible, int depth) {
    const Role role = random_.one_of({Role::math, Role::date, Role::json, Role::json, Role::json_builder});
    if (dialect_.functions(role).empty()) return scalar_call(visible, depth);
    if (role == Role::json && dialect_.has(OptionalSyntax::json_arrows) && percent(30)) {
      Node document = argument('j', visible, depth);
      const std::string_view arrow = one_of({"->", "->>"});
      return binary(std::move(document), arrow, argument('p', visible, depth));
    }
    return any_call(role, visible, depth);
  }

  Node call_of(const Function& function, const Visible& visible, int depth) {
    Node node = call(function.name);
    for (const char letter : function.arguments)
      node[slot::kArguments].kids.push_back(argument(letter, visible, depth));
    return node;
  }

  /// Returns an argument of the kind that `letter` stands for in `Function::arguments`.
  Node argument(char letter, const Visible& visible, int depth) {
    switch (letter) {
      case 'i': return integer(random_.between(-2, 3));
      case 'n': return integer(random_.between(1, 3));
      case 'q': return literal(one_of({"0.0", "0.01", "0.5", "1.0"}));
      case 'r': return make(Kind::cast, "NUMERIC", operand(visible, depth));
      case 'k': return string_literal(one_of({"a", "b"}));
      case 'd':
        return percent(70) ? operand(visible, depth)
                           : string_literal(one_of({"2020-02-29", "1999-12-31 23:59:59", "12:00"}));
      case 'm':
        return string_literal(one_of({"+1 day", "-13 months", "start of month", "weekday 3", "unixepoch",
                                      "auto", "julianday", "subsec", "floor", "-1:30", "+0001-02-03"}));
      case 't': return string_literal(one_of({"%Y", "%j", "%s", "%H:%M", "%w"}));
      case 'f': return string_literal(one_of({"%d", "%s", "%.2f", "%5s", "%q"}));
      case 'p': return string_literal(one_of({"$", "$[0]", "$[1]", "$.a"}));
      case 'j': return json_document(visible);
      default: return operand(visible, depth);
    }
  }
};

}  // namespace

std::unique_ptr<ExpressionGenerator> dynamic_expressions(Generator& generator) {
  return std::make_unique<DynamicExpressions>(generator);
}

}  // namespace emifuzz::mutators::sql
