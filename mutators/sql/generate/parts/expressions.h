#pragma once

#include <functional>
#include <memory>

#include "mutators/sql/generate/parts/part.h"

namespace emifuzz::mutators::sql {

/// Makes values and scalar expressions. Each type system has a subclass. A `Sort` says what is wanted, where
/// `Sort::any` leaves the choice free; dynamic types ignore it.
class ExpressionGenerator : public Part {
 public:
  using Part::Part;
  virtual ~ExpressionGenerator() = default;

  virtual Node value(Sort sort) = 0;
  virtual Node truth_value() = 0;
  /// Mostly returns a column or an indexed expression.
  virtual Node operand_of(Sort sort, const Visible& visible, int depth) = 0;
  /// Returns an operator or a function call.
  virtual Node computed_of(Sort sort, const Visible& visible, int depth) = 0;
  /// Returns a function or an operator that gives a truth, over one of the columns if it can.
  virtual Node test_of(const Visible& visible, int depth) {
    return computed_of(Sort::boolean, visible, depth);
  }
  virtual Node any_call(Role role, const Visible& visible, int depth) = 0;
  /// Returns an expression from `draw` that can share a column of a compound query with one of `type`.
  virtual Node matching(const Type& type, const std::function<Node(Sort)>& draw, const Visible& visible) = 0;
  [[nodiscard]] virtual Sort sort_of(const Node& expression, const Visible& visible) const = 0;
  [[nodiscard]] virtual Type type_of(const Node& expression, const Visible& visible) const = 0;

  Node operand(const Visible& visible, int depth) { return operand_of(Sort::any, visible, depth); }
  Node any_column(const Visible& visible);
  /// Returns the other side of a comparison, or a further argument. It is mostly a constant.
  Node comparand(const Visible& visible, int depth, Sort sort = Sort::any);
  /// Returns a sort that compares with `term`, which is mostly its own.
  Sort comparable_sort(const Node& term, const Visible& visible);
  Node json_document(const Visible& visible);
  Node maybe_collated(Node expression);
  Node ordering(Node term);
};

std::unique_ptr<ExpressionGenerator> dynamic_expressions(Generator& generator);
std::unique_ptr<ExpressionGenerator> typed_expressions(Generator& generator);

}  // namespace emifuzz::mutators::sql
